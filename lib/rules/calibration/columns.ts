import type { Column } from "./case-table";
import type { Cases } from "./cases";

// What differs between cases of one kind. Each is NaN for a case that lacks it.

export const POSITION: Column = { name: "position", of: (it) => it.position };
export const OCCURRED_AT: Column = { name: "occurredAt", of: (it) => it.occurredAt };
export const LABELLED_AT: Column = { name: "labelledAt", of: (it) => it.gold?.labelledAt ?? NaN };

/** A pair is as old as the older of its label and its verdict. */
export const pairedAt = (judge: string): Column => ({
  name: `pairedAt ${judge}`,
  of: (it) => Math.min(LABELLED_AT.of(it), it.verdicts[judge]?.at ?? NaN),
});

export const scoreOf = (judge: string): Column => ({
  name: `score ${judge}`,
  of: (it) => it.verdicts[judge]?.score ?? NaN,
});

export function occurring(cases: Cases, { from, to }: { from?: Date; to?: Date }) {
  const [start, end] = [from?.getTime() ?? -Infinity, to?.getTime() ?? Infinity];
  return (from ?? to) ? cases.whereValue(OCCURRED_AT, (at) => at >= start && at < end) : cases;
}
