import fc from "fast-check";
import { expect, test } from "vitest";
import { groupBy } from "@/lib/common/collections";
import { drawnCase, JUDGE } from "@/test/evidence";
import { dayOf } from "./calibration-data";
import { CaseTable } from "./case-table";
import { Cases } from "./cases";
import { LABELLED_AT, POSITION } from "./columns";

const OPTIONS = { seed: 8, numRuns: 60 };

/** The same id is always the same case, on the same day, whatever has become of it. */
const aCase = fc
  .record({
    id: fc.nat(40),
    gold: fc.constantFrom("pass", "fail", "disputed", null),
    verdict: fc.constantFrom("pass", "fail", "abstained", null),
    class: fc.constantFrom("a", "b", null),
    position: fc.nat(9),
  })
  .map(({ id, gold, verdict, ...fields }) =>
    drawnCase(id, gold, verdict ? { [JUDGE]: verdict } : {}, { ...fields, daysAgo: id % 5 }),
  );
const someCases = fc.uniqueArray(aCase, { selector: (it) => it.caseId, maxLength: 40, size: "max" });

const inOrder = (cases) => cases.toSorted((a, b) => (a.order < b.order ? -1 : 1));
const listed = (groups) => new Map([...groups].map(([key, cases]) => [key, [...cases]]));
const isHit = (it) => it.gold?.state === "fail" && it.verdicts[JUDGE]?.outcome === "fail";
const isLate = (position) => position > 4;

function expectSame(cases, list) {
  expect([...cases]).toEqual(list);
  expect([...cases.where(isHit)]).toEqual(list.filter(isHit));
  expect(cases.count(isHit)).toBe(list.filter(isHit).length);
  expect([...cases.mapKinds((it) => Number(isHit(it)))]).toEqual(list.map((it) => Number(isHit(it))));
  expect([...cases.values(LABELLED_AT)]).toEqual(list.map((it) => it.gold?.labelledAt ?? NaN));
  expect([...cases.whereValue(POSITION, isLate)]).toEqual(list.filter((it) => isLate(it.position)));
  expect(listed(cases.groupByValue(POSITION, isLate))).toEqual(groupBy(list, (it) => isLate(it.position)));
  expect(listed(cases.days())).toEqual(groupBy(list, (it) => dayOf(it.order)));
}

test("every way of choosing cases gives what going through them one by one gives", () => {
  fc.assert(
    fc.property(someCases, (drawn) => {
      const [cases, list] = [Cases.of(drawn), inOrder(drawn)];
      expectSame(cases, list);
      const classes = cases.groupByKind((it) => it.class);
      for (const [name, own] of groupBy(list, (it) => it.class)) expectSame(classes.get(name), own);
      expectSame(Cases.union([...classes.values(), cases.where(isHit)]), list);
      if (list.length > 6) expectSame(cases.between(list[2].order, list[6].order), list.slice(3, 7));
    }),
    OPTIONS,
  );
});

test("a table that has taken changes is as one made afresh, and the one before it is as it was", () => {
  fc.assert(
    fc.property(someCases, someCases, fc.boolean(), (drawn, changes, adds) => {
      const before = CaseTable.of(drawn);
      expectSame(Cases.of(before.cases), inOrder(drawn));
      const changed = changes.filter(({ caseId }) => adds || drawn.some((it) => it.caseId === caseId));
      const latest = new Map([...drawn, ...changed].map((it) => [it.caseId, it]));
      expectSame(Cases.of(before.with(changed).cases), inOrder([...latest.values()]));
      expectSame(Cases.of(before.cases), inOrder(drawn));
    }),
    OPTIONS,
  );
});
