import { entry } from "@/lib/collections";
import { goldStateSchema, outcomeSchema } from "@/lib/schemas/evidence";
import { sum } from "@/lib/stats";
import type { CountedStratum, Design } from "./design";
import type { GoldCase } from "./evidence";

/** Cases of one stratum with the same gold and verdicts, so that a tally need read only the first. */
export type Alike = [GoldCase, ...GoldCase[]];

const STATES = goldStateSchema.options;
const OUTCOMES = outcomeSchema.options;

/** The cases that all these judges judged, in groups. Reading each case once is most of what a new label costs. */
export function groupAlike(design: Design, cases: GoldCase[], judges: string[]): Alike[] {
  const groups: Alike[] = [];
  const byStratum = new Map<CountedStratum, Alike[]>();
  for (const it of cases) {
    const kind = kindOf(it, judges);
    if (kind === undefined) continue;
    const kinds = entry(byStratum, design.strata.get(it.sampleId)![it.stratum]!, () => []);
    const group = kinds[kind];
    if (group) group.push(it);
    else groups.push((kinds[kind] = [it]));
  }
  return groups;
}

function kindOf({ gold, verdicts }: GoldCase, judges: string[]) {
  let kind = STATES.indexOf(gold.state);
  for (const judge of judges) {
    const verdict = verdicts[judge];
    if (!verdict) return undefined;
    kind = kind * OUTCOMES.length + OUTCOMES.indexOf(verdict.outcome);
  }
  return kind;
}

export const countAlike = (groups: Alike[], test: (it: GoldCase) => boolean = () => true) =>
  sum(groups, (group) => (test(group[0]) ? group.length : 0));
