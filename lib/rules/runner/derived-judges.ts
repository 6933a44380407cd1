import type { CascadeMethod, ThresholdMethod } from "@/lib/schemas/method";

/** By key, the declared judges that call nothing themselves, and take their verdicts from other judges'. */
export type DerivedJudges = Map<string, CascadeMethod | ThresholdMethod>;

/** The judge that does the work for this key: itself or, for a threshold version, the one whose scores it cuts. */
export function scorerOf(derived: DerivedJudges, key: string): string {
  const method = derived.get(key);
  return method?.kind === "threshold" ? scorerOf(derived, method.of) : key;
}

/** The judges that cannot go on without one of these. */
export function readersOf(derived: DerivedJudges, keys: string[]): string[] {
  const reads = (reader: string): boolean => {
    const method = derived.get(reader);
    const stages = !method ? [] : method.kind === "threshold" ? [method.of] : [method.first, method.then];
    return stages.some((stage) => keys.includes(stage) || reads(stage));
  };
  return [...derived.keys()].filter(reads);
}

/** The cascades that pass cases on to this judge. */
export const cascadesBefore = (derived: DerivedJudges, key: string) =>
  [...derived].flatMap(([own, method]) =>
    method.kind === "cascade" && scorerOf(derived, method.then) === key ? own : [],
  );
