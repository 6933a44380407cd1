"use client";

import { useRouter } from "next/navigation";
import { governedEdit } from "@/components/governance/governed-edit";
import { ProposeDialog } from "@/components/governance/propose-dialog";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox, Fieldset } from "@/components/ui/choice";
import { Field, Input, Select } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { RowList } from "@/components/ui/row-list";
import { StaleEdit, useEditBase } from "@/components/ui/stale-edit";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { humanize } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { isJudge } from "@/lib/rules/evaluators";
import { levelSchema, scenarioSchema, type Scenario, type Suite } from "@/lib/schemas/suite";
import type { TaskDetail } from "@/lib/schemas/task";
import { reportHref } from "./links";
import { SuiteDiff } from "./suite-diff";

const FLAGS = { irreversible: "Cannot be undone", regression: "Regression", sandboxed: "Runs in a sandbox" } as const;
const LEVELS = [
  { value: "", label: "Not set" },
  ...levelSchema.options.map((value) => ({ value, label: humanize(value) })),
];
const PERCENT = { type: "number", min: 0, max: 100, step: "any" };

const toPercent = (share?: number) => share && Number((share * 100).toFixed(8));
const toShare = (percent?: number) => percent && Number((percent / 100).toFixed(10));

/** Undefined if no field has a value. */
const unlessEmpty = <Fields extends object>(fields: Fields) =>
  Object.values(fields).some((it) => it !== undefined) ? fields : undefined;

function readScenario(values: FormValues, row: string): Scenario {
  const undrawn = values.raw(`${row}.undrawn`);
  if (undrawn) return scenarioSchema.parse(JSON.parse(undrawn));
  return {
    id: values.raw(`${row}.id`),
    trials: Number(values.text(`${row}.trials`)),
    level: values.oneOf(`${row}.level`, levelSchema.options),
    owner: values.text(`${row}.owner`) || undefined,
    case: values.raw(`${row}.case`) || undefined,
    irreversible: values.checked(`${row}.irreversible`) || undefined,
    regression: values.checked(`${row}.regression`) || undefined,
    sandboxed: values.checked(`${row}.sandboxed`) || undefined,
  };
}

function read(values: FormValues) {
  const evaluators = values.all("evaluators");
  const floors = evaluators.flatMap((key) => {
    const floor = toShare(values.number(`floor ${key}`));
    return floor === undefined ? [] : [[key, floor] as const];
  });
  return {
    evaluators,
    floor: toShare(values.number("floor")),
    floors: unlessEmpty(Object.fromEntries(floors)),
    budgets: unlessEmpty({ costUsd: values.number("costUsd"), latencyMs: values.number("latencyMs") }),
    scenarios: values.all("scenarios").map((row) => readScenario(values, row)),
  };
}

function EvaluatorFields({ task, current }: { task: TaskDetail; current?: Suite }) {
  return (
    <Fieldset label="Evaluators that must judge every trial">
      <div className="divide-y rounded-lg border">
        {task.evaluators.map((it) => {
          const strict = it.technique === "deterministic" && it.authority === "blocking";
          const hint = strict
            ? "An exact check with authority: any failure counts."
            : isJudge(it)
              ? "Its floor counts only while it meets its bars."
              : it.technique === "human" && "People must label each trial.";
          const chosen = current ? current.evaluators.includes(it.key) : it.technique === "deterministic";
          return (
            <div key={it.key} className="flex min-h-13 items-center justify-between gap-3 px-3 py-2">
              <Checkbox
                name="evaluators"
                value={it.key}
                label={evaluatorName(it)}
                hint={hint}
                defaultChecked={chosen}
              />
              {!strict && (
                <Input
                  name={`floor ${it.key}`}
                  aria-label={`Own floor of ${evaluatorName(it)}, in %`}
                  placeholder="Own floor, %"
                  className="w-32 shrink-0"
                  defaultValue={toPercent(current?.floors?.[it.key])}
                  {...PERCENT}
                />
              )}
            </div>
          );
        })}
      </div>
    </Fieldset>
  );
}

function ScenarioFields({ row, scenario }: { row: string; scenario?: Scenario }) {
  return (
    <>
      <Field label="Id" className="max-md:col-span-2">
        <Input name={`${row}.id`} autoComplete="off" defaultValue={scenario?.id} required />
      </Field>
      <Field label="Trials">
        <Input name={`${row}.trials`} type="number" min={1} max={1000} defaultValue={scenario?.trials ?? 5} required />
      </Field>
      <Field label="Level">
        <Select name={`${row}.level`} options={LEVELS} defaultValue={scenario?.level} />
      </Field>
      <Field label="Owner" optional className="max-md:col-span-2">
        <Input name={`${row}.owner`} autoComplete="off" defaultValue={scenario?.owner} />
      </Field>
      <input type="hidden" name={`${row}.case`} value={scenario?.case ?? ""} />
      <div className="col-span-full flex flex-wrap gap-x-5 gap-y-1.5">
        {Object.entries(FLAGS).map(([flag, label]) => (
          <Checkbox
            key={flag}
            name={`${row}.${flag}`}
            label={label}
            defaultChecked={scenario?.[flag as keyof typeof FLAGS]}
          />
        ))}
      </div>
    </>
  );
}

export function SuiteForm({ task, suites, current: latest }: { task: TaskDetail; suites: Suite[]; current?: Suite }) {
  const edit = useEditBase(latest);
  const { opened: current, basedOn } = edit;
  const router = useRouter();
  const save = useApiMutation(
    (values: FormValues) => {
      const name = current?.name ?? values.text("name");
      if (!values.checked("evaluators")) throw new Error("Choose at least one evaluator.");
      return api("POST /tasks/{task}/suites", { task: task.task, name, ...read(values), basedOn });
    },
    {
      success: ({ name, version }) => `Version ${version} of ${name} is in force`,
      onSuccess: ({ name }) => router.push(reportHref(task.task, name)),
    },
  );
  const { stale, proposed, form } = governedEdit(edit, save);
  return (
    <Card>
      <Form
        key={edit.resets}
        {...form}
        onSubmit={save.mutate}
        submit="Save suite"
        secondary={<ButtonLink href={taskPath(task.task, "releases")}>Cancel</ButtonLink>}
      >
        {!current && (
          <Field label="Name" className="max-w-md">
            <Input name="name" autoComplete="off" defaultValue={suites.length ? "" : "release"} required />
          </Field>
        )}
        <EvaluatorFields task={task} current={current} />
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Floor (%)" optional hint="The share of trials that each must pass. Empty means all.">
            <Input name="floor" defaultValue={toPercent(current?.floor)} {...PERCENT} />
          </Field>
          <Field label="Cost budget ($)" optional hint="The most that a trial may cost on average.">
            <Input name="costUsd" type="number" min={0} step="any" defaultValue={current?.budgets?.costUsd} />
          </Field>
          <Field label="Latency budget (ms)" optional hint="95% of trials must finish within it.">
            <Input name="latencyMs" type="number" min={0} step="any" defaultValue={current?.budgets?.latencyMs} />
          </Field>
        </div>
        <RowList
          name="scenarios"
          label="Scenarios"
          noun="scenario"
          hint="A trial is a case that names its scenario’s id. For a regression, or an action that cannot be undone, every trial must pass."
          initial={current?.scenarios ?? []}
          first={50}
          min={1}
          max={2_000}
          className="grid-cols-2 md:grid-cols-[3fr_6rem_10rem_2fr]"
        >
          {(row, scenario) => <ScenarioFields row={row} scenario={scenario} />}
        </RowList>
        {stale && (
          <StaleEdit noun="suite" onStartAgain={edit.startAgain} onKeepMine={edit.keepMine}>
            {latest ? <SuiteDiff before={edit.base} after={latest} /> : "It has been retired."}
          </StaleEdit>
        )}
      </Form>
      {current && proposed && (
        <ProposeDialog
          open
          onOpenChange={save.reset}
          description="This version asks less of a worker, so governors decide on it."
          task={task.task}
          basedOn={basedOn}
          proposal={{ kind: "suite", suite: { name: current.name, ...read(proposed) } }}
        />
      )}
    </Card>
  );
}
