import type { Side } from "../calibration/frame";
import { GOLD_CLASS, type RateName } from "../calibration/hits";
import type { Tallied } from "../calibration/tally";
import { allocate } from "./allocate";

export type Skill = { key: string; tpr: number; tnr: number };

/** A draw that has not been made. The judges in `by` are taken to err independently of each other. */
export type Plan = { size: number; population: number; failRate: number; by: Skill[]; failShare?: number };

const chanceOf = (judge: Skill, side: Side, gold: "pass" | "fail") => {
  const right = gold === "fail" ? judge.tpr : judge.tnr;
  return side === gold ? right : 1 - right;
};

/** The tally of a judge's hits that the draw would give on average, to be pooled with its real ones. */
export function expectedTally(
  { size, population, failRate, by, failShare }: Plan,
  judge: Skill,
  rate: RateName,
): Tallied {
  const gold = GOLD_CLASS[rate];
  const patterns = by.reduce<Side[][]>(
    (so) =>
      so.flatMap(
        (sides) =>
          [
            [...sides, "fail"],
            [...sides, "pass"],
          ] satisfies Side[][],
      ),
    [[]],
  );
  const groups = patterns
    .map((sides) => {
      const share = (truth: "pass" | "fail") =>
        by.reduce(
          (chance, it, at) => chance * chanceOf(it, sides[at]!, truth),
          truth === "fail" ? failRate : 1 - failRate,
        );
      const total = share("pass") + share("fail");
      const cases = total * population;
      return { sides, size: cases, least: 1, room: Math.ceil(cases), inClass: share(gold) / total };
    })
    .filter((group) => group.size > 0);
  const counts = allocate(groups, size, failShare);

  const strata = groups.map(({ sides, size: cases, inClass }, at) => {
    const labelled = counts[at]!;
    const side = sides[by.findIndex(({ key }) => key === judge.key)];
    const outcomes: [value: number, chance: number][] = side
      ? [[Number(side === gold), 1]]
      : [
          [1, judge[rate]],
          [0, 1 - judge[rate]],
        ];
    return {
      size: cases,
      labelled,
      cells: outcomes.map(([value, chance]) => ({ value, count: labelled * inClass * chance })),
    };
  });
  return strata.length ? [{ strata }] : [];
}
