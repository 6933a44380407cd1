import { Field, Select } from "@/components/ui/field";
import { evaluatorName, evaluatorOptions } from "@/lib/common/evaluator-name";
import { formatCount } from "@/lib/common/format";
import { isJudge } from "@/lib/rules/evaluators";
import type { CascadeMethod, ClassifierMethod } from "@/lib/schemas/method";
import type { TaskDetail } from "@/lib/schemas/task";
import { ClassifierFields, readClassifier } from "./classifier-fields";
import type { MethodScreen } from "./method-screen";
import { modelName } from "./model-fields";

const judgesOf = (task: TaskDetail) => task.evaluators.filter(isJudge);
const optionsOf = (task: TaskDetail) => evaluatorOptions(judgesOf(task).map(({ key }) => key));
const lastOf = (task: TaskDetail, technique: string) =>
  judgesOf(task).findLast((it) => it.technique === technique)?.key;

export const classifier: MethodScreen<ClassifierMethod> = {
  needsGold: true,
  registration: "It is measured on the labels that training left out. Its verdicts stop nothing until a handoff.",
  name: ({ embeddings }) => (embeddings ? `Classifier on ${modelName(embeddings)}` : "Classifier"),
  details: ({ teacher, embeddings }) => [
    {
      term: "Model",
      value: "A logistic regression on the output's words, and on what it shares with the rest of the case",
    },
    {
      term: "Embeddings",
      value: embeddings && `${modelName(embeddings)}, of the output's first ${formatCount(embeddings.maxBytes)} bytes`,
    },
    { term: "Passes", value: "A score of 0.5 or more" },
    { term: "Teacher", value: teacher && evaluatorName(teacher) },
  ],
  lanes: [
    {
      value: "classifier",
      label: "No, but we have labels",
      description:
        "Train a classifier on them. On words alone it takes seconds, sends nothing out, and judges at no cost.",
    },
  ],
  asksTarget: false,
  Fields: ClassifierFields,
  read: readClassifier,
};

function bandWords({ band }: CascadeMethod) {
  if (!band) return undefined;
  const [under, over] = band.reversed ? ["over", "under"] : ["under", "over"];
  const shown = (line: number) => Number((band.reversed ? -line : line).toPrecision(3));
  const fails = band.failBelow === null ? "Fails nothing" : `Fails a score ${under} ${shown(band.failBelow)}`;
  return `${fails}, and passes ${band.passAbove === null ? "nothing" : `a score ${over} ${shown(band.passAbove)}`}`;
}

export const cascade: MethodScreen<CascadeMethod> = {
  needsGold: true,
  registration:
    "Its verdicts stop nothing until a handoff. Unless the second judge's fails stop cases, that judge is from now on asked only about what is passed on, and about sampled cases.",
  name: () => "Cascade",
  details: (method) => [
    { term: "First judge", value: evaluatorName(method.first) },
    { term: "By itself", value: bandWords(method) },
    { term: "Second judge", value: evaluatorName(method.then) },
  ],
  lanes: [
    {
      value: "cascade",
      label: "No, and our judge costs too much",
      description: "Build a cascade: a cheap judge decides the clear cases, and the dear one only the rest.",
    },
  ],
  asksTarget: false,
  Fields: ({ task, from }) => (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="First judge" hint="A registered judge that gives scores, such as a classifier.">
        <Select
          name="first"
          options={optionsOf(task)}
          defaultValue={from?.first ?? lastOf(task, "classifier")}
          required
        />
      </Field>
      <Field label="Second judge" hint="It takes the cases that the first is unsure of.">
        <Select name="then" options={optionsOf(task)} defaultValue={from?.then ?? lastOf(task, "llm_judge")} required />
      </Field>
    </div>
  ),
  read: (values) => ({ kind: "cascade", first: values.text("first"), then: values.text("then") }),
};
