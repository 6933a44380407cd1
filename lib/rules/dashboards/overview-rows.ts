import { evaluatorName } from "@/lib/common/evaluator-name";
import { matcher } from "@/lib/common/match-words";
import type { Overview, OverviewQuery, TaskTriage } from "@/lib/schemas/dashboard";
import { needsAttention, severityOf, troubleWith } from "./task-health";

export type ListedTask = Overview["tasks"][number];
export type ListedJudge = ListedTask["graders"][number];

/** What filtering and sorting read. The server knows this of every task, and the rest only of those that it sends. */
type SortableJudge = TaskTriage["graders"][number] &
  Pick<ListedJudge, "tpr" | "tnr" | "calibrationAgeDays"> & { undecidedRate?: { estimate: number | null } };
type SortableTask = Omit<TaskTriage, "graders"> & { owner: string | null; graders: SortableJudge[] };

/** A task's own row has no judge. */
export type OverviewRow<Task extends TaskTriage = ListedTask> = { task: Task; judge?: Task["graders"][number] };
export type JudgeRow<Task extends TaskTriage = ListedTask> = Required<OverviewRow<Task>>;
export type TroubledRow = JudgeRow<TaskTriage>;
export type CheckRow = { task: TaskTriage; check: TaskTriage["checks"][number] };

/** The columns that order judges across tasks. The first click on each puts the worst first. */
export const JUDGE_ORDERS = {
  status: { worstIsHigh: true, valueOf: severityOf },
  tpr: { worstIsHigh: false, valueOf: ({ tpr }) => tpr.estimate },
  tnr: { worstIsHigh: false, valueOf: ({ tnr }) => tnr.estimate },
  age: { worstIsHigh: true, valueOf: ({ calibrationAgeDays }) => calibrationAgeDays },
  abstained: { worstIsHigh: true, valueOf: ({ undecidedRate }) => undecidedRate?.estimate ?? null },
} satisfies Record<string, { worstIsHigh: boolean; valueOf: (judge: SortableJudge) => number | null }>;

export const isJudgeOrder = (sort?: string): sort is keyof typeof JUDGE_ORDERS =>
  sort !== undefined && Object.hasOwn(JUDGE_ORDERS, sort);

export type OverviewView = { words?: string; onlyNeedy?: boolean; sort?: string; descending?: boolean };

export const toView = ({ q, show, sort, order }: OverviewQuery) => ({
  words: q,
  onlyNeedy: show === "attention",
  sort,
  descending: order === "desc",
});

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The team's own tasks come before simulated ones, however bad those look. */
const realFirst = <Task extends TaskTriage>(tasks: Task[]) =>
  tasks.toSorted((a, b) => Number(a.simulated) - Number(b.simulated));

/**
 * Each task followed by its judges, worst first or by name. An order by a judge's column mixes the judges of all
 * tasks; those with no figure follow in either direction, and then the tasks that have no judge to show.
 */
export function overviewRows<Task extends SortableTask>(
  tasks: Task[],
  { words = "", onlyNeedy, sort, descending }: OverviewView,
) {
  const matches = matcher(words);
  const sign = descending ? -1 : 1;
  const groups = realFirst(tasks).flatMap((task) => {
    if (onlyNeedy && !needsAttention(task)) return [];
    const about = `${task.task} ${task.owner ?? ""}`;
    const named = task.graders.filter(({ key }) => !words || matches(`${about} ${evaluatorName(key)} ${key}`));
    if (!named.length && !matches(about)) return [];
    return { task, judges: named.filter((it) => !onlyNeedy || troubleWith(it)).map((judge) => ({ task, judge })) };
  });

  if (!isJudgeOrder(sort)) {
    if (sort === "name") groups.sort((a, b) => sign * byName(a.task.task, b.task.task));
    return groups.flatMap(({ task, judges }): OverviewRow<Task>[] => [{ task }, ...judges]);
  }
  const { valueOf } = JUDGE_ORDERS[sort];
  const judges: OverviewRow<Task>[] = groups
    .flatMap((group) => group.judges)
    .sort((a, b) => {
      const [x, y] = [valueOf(a.judge), valueOf(b.judge)];
      return x === null || y === null ? Number(x === null) - Number(y === null) : sign * (x - y);
    });
  return judges.concat(groups.filter((group) => !group.judges.length).map(({ task }) => ({ task })));
}

/** An advisory judge beside one with authority has been replaced or only tried out, so nothing hangs on it. */
const isOnTheSide = ({ task, judge }: TroubledRow) =>
  judge.authority === "advisory" &&
  task.graders.some(({ property, authority }) => property === judge.property && authority === "blocking");

/** The judges in trouble that call for action, worst first. A governor answers only for those with authority. */
export function troubledJudges(tasks: TaskTriage[], { onlyBlocking }: { onlyBlocking: boolean }): TroubledRow[] {
  return tasks
    .flatMap((task) => task.graders.map((judge) => ({ task, judge })))
    .filter(({ judge }) => troubleWith(judge) && (!onlyBlocking || judge.authority === "blocking"))
    .filter((row) => !isOnTheSide(row))
    .sort((a, b) => Number(a.task.simulated) - Number(b.task.simulated) || severityOf(b.judge) - severityOf(a.judge));
}

/** The blocking exact checks that have failed a case lately. For those, any failure counts. */
export const failingChecks = (tasks: TaskTriage[]): CheckRow[] =>
  realFirst(tasks).flatMap((task) =>
    task.checks.filter((it) => it.authority === "blocking" && it.counts.fail > 0).map((check) => ({ task, check })),
  );
