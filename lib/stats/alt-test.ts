import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import { sum } from "./interval";

/** So many cases on which a judge and two or more people gave the same answers. */
export type AltTestCell = { judge: string; people: [person: string, answer: string][]; count: number };

export type AltTest = {
  /** The share of the people tested for whom the judge can stand in. */
  winningRate: number;
  /** How often the judge agrees with the other people at least as well as the one left out, averaged over people. */
  advantage: number;
  people: number;
};

export const ALT_TEST = { epsilon: 0.15, minPeople: 3, minCases: 30 } as const;
const FALSE_DISCOVERY_RATE = 0.05;

/** On how many of one person's cases they agreed with the others better than the judge did, as well, and worse. */
type Duel = { won: number; tied: number; lost: number };
const casesOf = ({ won, tied, lost }: Duel) => won + tied + lost;

/**
 * The alternative annotator test of Calderon, Reichart and Dror (ACL 2025): could the judge stand in for one of the
 * people, given a handicap of `epsilon`? Null with too few people, or if none of them has enough cases.
 */
export function altTest({
  cells,
  epsilon = ALT_TEST.epsilon,
}: {
  cells: AltTestCell[];
  epsilon?: number;
}): AltTest | null {
  const duels = new Map<string, Duel>();
  for (const { judge, people, count } of cells.filter((it) => it.people.length > 1)) {
    const given = new Map<string, number>();
    const giving = (answer: string) => given.get(answer) ?? 0;
    for (const [, answer] of people) given.set(answer, giving(answer) + 1);
    for (const [person, answer] of people) {
      const duel = duels.get(person) ?? { won: 0, tied: 0, lost: 0 };
      const lead = answer === judge ? 0 : giving(answer) - 1 - giving(judge);
      duel[lead > 0 ? "won" : lead < 0 ? "lost" : "tied"] += count;
      duels.set(person, duel);
    }
  }
  const tested = [...duels.values()].filter((duel) => casesOf(duel) >= ALT_TEST.minCases);
  const people = tested.length;
  if (duels.size < ALT_TEST.minPeople || !people) return null;

  // Benjamini-Yekutieli: the largest k for which k tests pass at k times this level.
  const level = FALSE_DISCOVERY_RATE / (people * sum([...tested.keys()], (at) => 1 / (at + 1)));
  const passingAt = (k: number) => tested.filter((duel) => isLeadUnder(duel, epsilon, k * level)).length;
  // A stricter level passes no more, so every k between this one and the number that passed would fail too.
  let wins = people;
  for (let passed; wins > 0 && (passed = passingAt(wins)) < wins;) wins = passed;
  const advantage = sum(tested, (duel) => 1 - duel.won / casesOf(duel)) / people;
  return { winningRate: wins / people, advantage, people };
}

/** A one-sided t-test, at this level, that the person's mean lead over the judge is under `epsilon`. */
function isLeadUnder(duel: Duel, epsilon: number, level: number) {
  const cases = casesOf(duel);
  const mean = (duel.won - duel.lost) / cases;
  const variance = Math.max(0, duel.won + duel.lost - cases * mean ** 2) / (cases - 1);
  // With d degrees of freedom, d / (d + t²) follows Beta(d / 2, 1 / 2).
  const quantile = betaQuantile(2 * level, (cases - 1) / 2, 0.5);
  const critical = Math.sqrt(((cases - 1) * (1 - quantile)) / quantile);
  return mean + critical * Math.sqrt(variance / cases) < epsilon;
}
