import { taskPath, withQuery } from "@/lib/common/paths";
import { casesLink } from "@/lib/queries/case-links";
import type { WorkerRate, Workers } from "@/lib/schemas/workers";

/** A task's workers as the page shows them. */
export type WorkersLook = Workers & { task: string };

export const nameOf = ({ worker }: Pick<WorkerRate, "worker">) => worker ?? "No worker named";

/** The cases behind a worker's figures. The case list cannot pick out those that name no worker from among others. */
export function linksOf({ task, property, workers }: WorkersLook, it: WorkerRate) {
  if (it.worker === null && workers.length > 1) return {};
  const own = { worker: it.worker ?? undefined };
  const counted = { ...own, property, counted: true };
  const labelled = casesLink(task, { ...counted, gold: "settled" }, it.labelled);
  return {
    cases: casesLink(task, own, it.cases),
    labelled,
    fails: casesLink(task, { ...counted, gold: "fail" }, it.fails),
    // A projection is no count of cases, so it leads to the verdicts that it is made from.
    passRate: it.judge ? withQuery(taskPath(task, "drift"), { ...own, evaluator: it.judge }) : labelled,
  };
}

export const drawHref = (task: string, property: string, size = 200) =>
  withQuery(taskPath(task, "samples"), { draw: 1, property, size: Math.min(size, 2_000) });
