"use client";

import { useRouter } from "next/navigation";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { casesLink } from "@/lib/queries/case-links";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { isJudge } from "@/lib/rules/evaluators";
import type { ComparedSide } from "@/lib/schemas/comparison";
import { formatScore } from "./format-score";
import { goldOf, type CompareView } from "./view";

type Props = { view: CompareView; side: ComparedSide; chosen: number; onChoose: (at: number) => void };

/** One point of the threshold chart: the cases that it gets wrong, and a way to make it a version. */
export function ThresholdPoint({ view, side, chosen, onChoose }: Props) {
  const [router, can] = [useRouter(), useCan()];
  const { task } = view.task;
  const { score, misses, falseAlarms } = side.thresholds[chosen]!;
  const source = view.task.evaluators.find(({ key }) => key === side.key)!;
  const make = useApiMutation(
    () =>
      api("POST /tasks/{task}/runnables", {
        task,
        property: source.property,
        version: `${source.version}-at-${Number(score.toPrecision(6))}`,
        target: source.target,
        method: { kind: "threshold", of: side.key, ...(side.highPasses ? { passAt: score } : { failAt: score }) },
      }),
    { onSuccess: ({ id }) => router.push(taskPath(task, "evaluators", id)) },
  );
  const wrong = (gold: "pass" | "fail", count: number) => {
    const range = (gold === "fail") === side.highPasses ? { scoreFrom: score } : { scoreBelow: score };
    return casesLink(task, { ...goldOf(view, side.key), gold, ...range }, count);
  };
  const options = side.thresholds.map((point, at) => ({ value: String(at), label: formatScore(point.score) }));
  return (
    <div className="mt-2 flex flex-wrap items-end gap-x-4 gap-y-2">
      <Field label={side.highPasses ? "Passes from" : "Fails from"}>
        <Select options={options} value={String(chosen)} onChange={({ target }) => onChoose(Number(target.value))} />
      </Field>
      <p className="grow pb-2">
        <Link className="link" href={wrong("fail", misses)}>
          {plural(misses, "miss", "misses")}
        </Link>{" "}
        and{" "}
        <Link className="link" href={wrong("pass", falseAlarms)}>
          {plural(falseAlarms, "false alarm")}
        </Link>
      </p>
      {can("evaluators.run") && isJudge(source) && (
        <Button disabled={make.isPending || make.isSuccess} onClick={() => make.mutate()}>
          Make a version at this threshold
        </Button>
      )}
      {make.error && (
        <p role="alert" className="text-bad w-full">
          {make.error.message}
        </p>
      )}
    </div>
  );
}
