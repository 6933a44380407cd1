import type { Grounds, JudgeFacts } from "@/lib/schemas/motion-evidence";
import type { Policy } from "@/lib/schemas/policy";
import { figuresOf, type Measure, type Tallies } from "../calibration/measure";
import type { Tallied } from "../calibration/tally";
import { countOf } from "./checks";

/** The judges in frozen evidence whose counts, rates or e-values do not follow from their tallies. */
export function judgesWithFalseFigures({ facts, basis }: Grounds): string[] {
  const judges: JudgeFacts[] = [
    ...("candidate" in facts ? [facts.candidate] : []),
    ...("incumbents" in facts ? facts.incumbents : []),
    ...("graders" in facts ? facts.graders : []),
    ...("predecessor" in facts && facts.predecessor ? [facts.predecessor] : []),
  ];
  const measuresOf = ({ overall, classes }: JudgeFacts) => [overall, ...classes.map((it) => it.measure)];
  return judges.filter((judge) => !measuresOf(judge).every((it) => addsUp(it, basis.policy))).map(({ key }) => key);
}

function addsUp(measure: Measure, policy: Policy) {
  const { tallies } = measure;
  return tallies !== undefined && countsMatch(measure, tallies) && isClose(figuresOf(tallies, policy), measure);
}

function countsMatch({ pairs, counts: { goldFail, goldPass }, setAside }: Measure, tallies: Tallies) {
  const { shown, tested } = tallies;
  const [abstained, errors] = [goldFail.abstained + goldPass.abstained, goldFail.error + goldPass.error];
  const holds = (tally: Tallied, ones: number, zeros: number) =>
    countOf(tally, 1) === ones && countOf(tally) === ones + zeros;
  const disputes = [countOf(tested.tpr) - countOf(shown.tpr), countOf(tested.tnr) - countOf(shown.tnr)] as const;
  return (
    pairs === countOf(shown.tpr) + countOf(shown.tnr) + abstained + errors &&
    holds(shown.tpr, goldFail.fail, goldFail.pass) &&
    holds(shown.tnr, goldPass.pass, goldPass.fail) &&
    holds(tested.tpr, goldFail.fail, goldFail.pass + disputes[0]) &&
    holds(tested.tnr, goldPass.pass, goldPass.fail + disputes[1]) &&
    Math.min(...disputes) >= 0 &&
    disputes[0] + disputes[1] <= setAside.disputed &&
    holds(tallies.abstained, abstained, pairs - abstained) &&
    holds(tallies.undecidedIn.tpr, goldFail.abstained + goldFail.error, goldFail.fail + goldFail.pass) &&
    holds(tallies.undecidedIn.tnr, goldPass.abstained + goldPass.error, goldPass.fail + goldPass.pass) &&
    [shown.tpr, shown.tnr, tested.tpr, tested.tnr].every(groupsMatch) &&
    holds(tallies.error, errors, pairs - errors) &&
    holds(tallies.undecided, abstained + errors, pairs - abstained - errors)
  );
}

/** The sums over the groups are the same for each sample, and are of the very cases that were counted. */
const groupsMatch = (tally: Tallied) =>
  tally.every(({ groups }) =>
    groups
      ? groups.cases === countOf(tally) && groups.total === countOf(tally, 1) && isClose(groups, tally[0]!.groups)
      : !tally[0]!.groups,
  );

/** Compares each number in `computed` with its frozen twin. The last digits may differ from one machine to another. */
function isClose(computed: unknown, frozen: unknown): boolean {
  if (typeof computed === "number" && typeof frozen === "number")
    return Math.abs(computed - frozen) <= 1e-9 * Math.max(1, Math.abs(computed));
  if (!(computed instanceof Object && frozen instanceof Object)) return computed === frozen;
  return Object.entries(computed).every(([key, value]) => isClose(value, Reflect.get(frozen, key)));
}
