import { evaluatorName } from "@/lib/common/evaluator-name";
import type { Ladder } from "@/lib/schemas/ladder";
import { levelSchema, type Level, type NewSuite, type ReleaseRun } from "@/lib/schemas/suite";
import { isPastHitl } from "../declaration-change";
import { isBlockingJudge, isJudge, placementOf } from "../evaluators";
import { positionName, propertyName } from "../plain-names";
import type { TaskState } from "../task-state";
import { blindSpotOf, levelOf, RUNG, rungOf, RUNGS, type Probe } from "./rungs";

/** A suite that gives this many workers in a row the same result no longer tells them apart. */
export const SATURATED_AFTER = 3;

/** A suite with the runs of its newest workers. */
type RunSuite = NewSuite & { runs: ReleaseRun[] };

export function levelsOf(suite: NewSuite, probes: Probe[]): Level[] {
  const covered = new Set([
    ...probes.filter(({ key }) => suite.evaluators.includes(key)).map(levelOf),
    ...suite.scenarios.map(({ level }) => level),
  ]);
  return levelSchema.options.filter((level) => covered.has(level));
}

export function buildLadder(state: TaskState, probes: Probe[], suites: RunSuite[]): Ladder {
  const scenarioRungs = new Map<number, "regression" | "sandboxed">([
    [RUNG.fixtures, "regression"],
    [RUNG.sandbox, "sandboxed"],
  ]);
  return {
    rungs: RUNGS.map((about, rung) => {
      const flag = scenarioRungs.get(rung);
      const evaluators = probes
        .filter((it) => rungOf(it) === rung)
        .map((it) => ({
          name: it.key,
          kind: "evaluator" as const,
          blocking: it.authority === "blocking",
          blindSpot: blindSpotOf(it),
        }));
      const written = suites
        .filter(({ scenarios }) => flag && scenarios.some((it) => it[flag]))
        .map(({ name }) => ({ name, kind: "suite" as const, blocking: true, blindSpot: about.leavesOpen }));
      return { rung, ...about, coveredBy: [...evaluators, ...written] };
    }),
    levels: levelSchema.options.map((level) => ({
      level,
      suites: suites.filter((it) => levelsOf(it, probes).includes(level)).map(({ name }) => name),
    })),
    warnings: [...judgesAlone(state, probes), ...suites.flatMap((suite) => [...suiteWarnings(suite, probes)])],
  };
}

/** A blocking judge is alone where no person approves actions and nothing but judges gates its property. */
function* judgesAlone({ declaration, positions }: TaskState, probes: Probe[]): Generator<Ladder["warnings"][number]> {
  for (const judge of probes.filter(isBlockingJudge)) {
    const others = probes.filter((it) => it.property === judge.property && it.authority === "blocking" && !isJudge(it));
    const alone = positions.find(
      ({ position }) =>
        isPastHitl(position) && !others.some((it) => placementOf(declaration, position, it) === "blocking"),
    );
    if (!alone) continue;
    const message = `At ${positionName(alone.position)}, ${propertyName(judge.property)} rests on ${evaluatorName(judge)} alone. That leaves open ${blindSpotOf(judge)}. Add a blocking exact check for what must never happen.`;
    yield { kind: "grader_alone", message };
  }
}

function* suiteWarnings(suite: RunSuite, probes: Probe[]): Generator<Ladder["warnings"][number]> {
  const own = probes.filter(({ key }) => suite.evaluators.includes(key));
  if (suite.scenarios.some((it) => it.irreversible) && own.every(isJudge)) {
    const message = `In the suite “${suite.name}”, only judges check actions that cannot be undone. Add an exact check.`;
    yield { kind: "grader_alone", message };
  }
  const complete = suite.runs.filter(({ scenarios }) => scenarios.every((it) => !it.missing && !it.undecided));
  const results = new Set(
    complete.map(({ scenarios }) => scenarios.map((it) => it.passes / (it.passes + it.fails)).join()),
  );
  if (complete.length >= SATURATED_AFTER && results.size === 1) {
    const message = `The suite “${suite.name}” gave the last ${complete.length} workers the same result on every scenario, so it no longer tells them apart. Add scenarios from recent failures.`;
    yield { kind: "saturated_suite", message };
  }
}
