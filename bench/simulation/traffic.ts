import type { Outcome } from "@/lib/schemas/ingest";

// Simulated cases whose truth is known, and what two judges say of them.

export type Random = () => number;

export const CANDIDATE = "quality:llm_judge:candidate";
export const INCUMBENT = "quality:llm_judge:incumbent";

/** `tpr` and `tnr` are among the cases that it decides. */
export type Judge = { tpr: number; tnr: number; abstainsOnFailures?: number };

export type Traffic = {
  failureRate: number;
  judge: Judge;
  /** On half of the cases it has the same luck as `judge`, so that the two share mistakes. */
  incumbent?: Judge;
  /** Any two cases of a group have this correlation, in their truth and their verdicts alike. */
  groups?: { size: number; correlation: number };
};

export type SimulatedCase = { fails: boolean; candidate: Outcome; incumbent?: Outcome };

function verdictOf(judge: Judge, fails: boolean, luck: number, random: Random): Outcome {
  if (fails && judge.abstainsOnFailures && random() < judge.abstainsOnFailures) return "abstained";
  return fails === luck < (fails ? judge.tpr : judge.tnr) ? "fail" : "pass";
}

function newCase({ failureRate, judge, incumbent }: Traffic, random: Random): SimulatedCase {
  const [fails, luck] = [random() < failureRate, random()];
  return {
    fails,
    candidate: verdictOf(judge, fails, luck, random),
    incumbent: incumbent && verdictOf(incumbent, fails, random() < 0.5 ? luck : random(), random),
  };
}

/** The cases of a group are neighbours. Each is either a copy of the group's own case or a new one. */
export function simulateCases(traffic: Traffic, count: number, random: Random): SimulatedCase[] {
  const { size, correlation } = traffic.groups ?? { size: 1, correlation: 1 };
  const copies = Math.sqrt(correlation);
  const cases: SimulatedCase[] = [];
  while (cases.length < count) {
    const shared = newCase(traffic, random);
    for (let left = Math.min(size, count - cases.length); left > 0; left--) {
      cases.push(copies === 1 || random() < copies ? shared : newCase(traffic, random));
    }
  }
  return cases;
}
