import { Field, Input, Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { evaluatorName, evaluatorOptions } from "@/lib/common/evaluator-name";
import { taskPath, withQuery } from "@/lib/common/paths";
import { isJudge } from "@/lib/rules/evaluators";
import type { ThresholdMethod } from "@/lib/schemas/method";
import type { TaskDetail } from "@/lib/schemas/task";
import type { MethodScreen } from "./method-screen";

const SIDES = [
  { value: "passAt", label: "Pass" },
  { value: "failAt", label: "Fail" },
];

function ThresholdFields({ task, from }: { task: TaskDetail; from?: ThresholdMethod }) {
  const judges = task.evaluators.filter(isJudge).map(({ key }) => key);
  return (
    <div className="grid gap-4 sm:grid-cols-3">
      <Field label="The scores of" hint="It must go on judging new cases.">
        <Select name="of" options={evaluatorOptions(judges)} defaultValue={from?.of} required />
      </Field>
      <Field label="Threshold" hint="The Compare page charts the rates at each.">
        <Input name="line" type="number" step="any" defaultValue={from?.passAt ?? from?.failAt} required />
      </Field>
      <Field label="Scores from there up">
        <Select name="side" options={SIDES} defaultValue={from?.failAt === undefined ? "passAt" : "failAt"} />
      </Field>
    </div>
  );
}

export const threshold: MethodScreen<ThresholdMethod> = {
  needsGold: true,
  registration:
    "Its verdicts stop nothing until a handoff. The labels that you picked the threshold on count in none of its rates: the test set and later labels do.",
  name: ({ passAt, failAt }) => (passAt === undefined ? `Fails from ${failAt}` : `Passes from ${passAt}`),
  details: ({ of, passAt, failAt }, task) => [
    {
      term: "The scores of",
      value: (
        <Link className="link" href={withQuery(taskPath(task, "compare"), { a: of })}>
          {evaluatorName(of)}
        </Link>
      ),
    },
    { term: passAt === undefined ? "Fails from" : "Passes from", value: String(passAt ?? failAt) },
  ],
  lanes: [
    {
      value: "threshold",
      label: "No, move a threshold",
      description: "A judge already scores it, but draws the line in the wrong place. This costs nothing to run.",
    },
  ],
  asksTarget: true,
  Fields: ThresholdFields,
  read: (values) => ({
    kind: "threshold",
    of: values.text("of"),
    ...(values.text("side") === "failAt" ? { failAt: values.number("line") } : { passAt: values.number("line") }),
  }),
};
