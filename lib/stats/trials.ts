type Trials = { trials: number; passes: number; k: number };

/** The chance that k tries, taken without replacement, all fall among `some` of them. Ratios, as factorials overflow. */
function allAmong(some: number, { trials, k }: Trials) {
  if (k < 1 || k > trials) return null;
  let chance = 1;
  for (let taken = 0; taken < k; taken++) chance *= Math.max(0, some - taken) / (trials - taken);
  return chance;
}

/** The chance that at least one of k tries passes. */
export function passAtK(input: Trials): { value: number | null } {
  const allFail = allAmong(input.trials - input.passes, input);
  return { value: allFail === null ? null : 1 - allFail };
}

/** The chance that all of k tries pass. */
export const passHatK = (input: Trials): { value: number | null } => ({ value: allAmong(input.passes, input) });
