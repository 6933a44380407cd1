import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { aCase, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { findGaps, sizeCases } from "./find-unindexed";
import { buildIndex } from "./index-cases";
import { foldText } from "./ngrams";
import { sieveFor } from "./sift-cases";
import { writeBlock } from "./write-block";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person(["owner", "admin"])));

const index = (columns) => buildIndex(app.db, new AbortController().signal, columns);
const idOf = async (name) => (await loadTask(app.db, name)).id;
const blocksOf = async (name) => app.db.orm.searchBlock.count({ where: { taskId: await idOf(name) } });
async function search(path, q, limit = 500) {
  const ids = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await owner.get(`${path}/cases?${new URLSearchParams({ q, limit, cursor })}`);
    ids.push(...page.cases.map(({ id }) => id));
    cursor = page.nextCursor;
  }
  return ids;
}
/** How many of a task's cases a search would have to read. */
async function sifted(name, sought) {
  const taskId = await idOf(name);
  const ids = (await app.db.orm.case.findMany({ where: { taskId } })).map(({ id }) => id);
  return (await (await sieveFor(app.db, taskId, sought))(ids)).length;
}

test("the index finds exactly what a plain scan finds", async () => {
  const letter = fc.constantFrom(...'abABiIİıéÉe\u0301\u0307σςΣßẞſsKkяЯ日本語한𐐀𐐨😀 %_"\\\n\u0001');
  const text = (maxLength) => fc.string({ unit: letter, minLength: 1, maxLength, size: "max" });
  const shape = fc.record({
    id: text(8),
    input: fc.oneof(text(30), text(3_000)),
    output: fc.oneof(text(60), fc.record({ answer: text(40) })),
    reference: fc.option(text(20), { nil: undefined }),
    day: fc.integer({ min: 1, max: 9 }),
  });
  const cases = fc.sample(shape, { seed: 18, numRuns: 120 }).map(({ id, day, ...texts }, n) => ({
    ...aCase(`${n}${id.replace(/[\n\u0001]/g, "")}.`),
    ...texts,
    occurredAt: `2026-05-0${day}T10:00:00Z`,
  }));
  const [indexed, plain] = [await newTask(owner), await newTask(owner)];
  await owner.post(`${indexed.path}/cases`, { cases: cases.slice(0, 110) });
  await index(40);
  await owner.post(`${indexed.path}/cases`, { cases: cases.slice(110) });
  await owner.post(`${plain.path}/cases`, { cases });
  expect([(await blocksOf(indexed.name)) > 3, await blocksOf(plain.name)]).toEqual([true, 0]);

  const texts = cases.flatMap((it) => [it.id, it.input, it.output.answer ?? it.output, it.reference ?? it.id]);
  const recase = fc.constantFrom(
    String,
    (it) => it.toUpperCase(),
    (it) => it.toLowerCase(),
  );
  const excerpt = fc
    .tuple(fc.constantFrom(...texts), fc.nat(), fc.integer({ min: 1, max: 14 }), recase)
    .map(([whole, at, length, change]) =>
      change(
        [...whole]
          .slice(at % [...whole].length)
          .slice(0, length)
          .join(""),
      ),
    );
  let found = 0;
  await fc.assert(
    fc.asyncProperty(fc.oneof({ weight: 4, arbitrary: excerpt }, text(6)), async (q) => {
      const expected = await search(plain.path, q);
      expect(await search(indexed.path, q, 40)).toEqual(expected);
      found += Number(expected.length > 0 && expected.length < 5);
    }),
    { seed: 18, numRuns: 100 },
  );
  expect(found).toBeGreaterThan(25);
}, 60_000);

test("a letter folds as its capital does, and as whatever this database or Unicode lowers it to", async () => {
  const lowered = await app.db.query`SELECT chr(n) AS given, lower(chr(n)) AS lower FROM generate_series(1, 131071) n
    WHERE n NOT BETWEEN 55296 AND 57343 AND lower(chr(n)) <> chr(n)`;
  const pairs = lowered.map(({ given, lower }) => [given, lower]);
  for (const given of Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code))) {
    const [lower, upper] = [given.toLowerCase(), given.toUpperCase()];
    if (lower !== given) pairs.push([given, lower]);
    if (/\p{Ll}/u.test(given) && upper !== given && upper.length === given.length) pairs.push([given, upper]);
  }
  expect(pairs.filter(([a, b]) => foldText(a).join() !== foldText(b).join())).toEqual([]);
});

test("large batches are indexed behind the ingest, and a search reads only cases that may match", async () => {
  const { name, path } = await newTask(owner);
  const reply = (n) => Array.from({ length: 9_000 }, (_, at) => `word${(at * n) % 500}`).join(" ");
  const cases = Array.from({ length: 130 }, (_, n) => aCase(n, {}, { output: reply(n) + (n === 7 ? "Okapi" : "") }));
  await owner.post(`${path}/cases`, { cases });
  expect(await owner.get(`${path}/search-index`)).toEqual({ caughtUp: false, bytes: 0 });
  expect(await runQueuedJobs(app.db)).toContain("index-cases");
  expect(await owner.get(`${path}/search-index`)).toMatchObject({ caughtUp: true });
  expect(await sifted(name, "okapi")).toBeLessThan(15);
  expect(await search(path, "OKAPI")).toEqual([cases[7].id].map(String));

  const count = (query) => owner.get(`${path}/case-count?${new URLSearchParams(query)}`);
  const { nextCursor: cursor } = await owner.get(`${path}/cases?q=word0&limit=50`);
  expect(await count({ q: "word0", cursor })).toEqual({ count: 80, exact: true });
  expect(await count({ q: "word0", upTo: 10 })).toMatchObject({ exact: false });
}, 60_000);

test("finding what is left to index reads a case for each block, however many the task has", async () => {
  const { name, path } = await newTask(owner);
  await owner.post(`${path}/cases`, { cases: Array.from({ length: 3_000 }, (_, n) => aCase(n)) });
  await index(200);
  await owner.post(`${path}/cases`, { cases: [aCase("newest")] });
  await app.db.execute`ANALYZE cases`;
  const taskId = await idOf(name);
  const { gaps, read } = await app.db.transaction(async (tx) => {
    const entriesRead = async () =>
      (
        await tx.query`SELECT sum(pg_stat_get_xact_tuples_returned(oid) + pg_stat_get_xact_blocks_fetched(oid))::int AS n
        FROM pg_class WHERE relname = 'cases' OR relname LIKE 'cases\\_%'`
      )[0].n;
    const before = await entriesRead();
    return { gaps: await findGaps(tx, taskId), read: (await entriesRead()) - before };
  });
  expect(gaps).toMatchObject([{ isNewest: true }]);
  expect(read).toBeLessThan(6 * (await blocksOf(name)));
});

test("erased text leaves the index at once, even from a block that was being built", async () => {
  const { name, path } = await newTask(owner);
  const cases = ["zebra", "okapi", "gazelle", "ibex"].map((word) => aCase(`id-${word[0]}`, {}, { input: word }));
  const erase = (id) => owner.post(`${path}/erasures`, { cases: [id], reason: "Asked for by its subject" });
  await owner.post(`${path}/cases`, { cases });
  await index(1);
  expect([await blocksOf(name), await sifted(name, "zebra")]).toEqual([4, 1]);
  await erase("id-z");
  expect([await blocksOf(name), await search(path, "zebra")]).toEqual([3, []]);
  await index();
  expect([await blocksOf(name), await sifted(name, "zebra"), await search(path, "ID-Z")]).toEqual([4, 0, ["id-z"]]);

  await owner.post(`${path}/cases`, { cases: [aCase("late", {}, { input: "aardvark" })] });
  const [gap] = await findGaps(app.db, await idOf(name));
  const sized = await sizeCases(app.db, gap, 1);
  const racing = { ...app.db, transaction: (work) => erase("late").then(() => app.db.transaction(work)) };
  expect(await writeBlock(racing, gap.taskId, sized.cases)).toBe(false);
  expect(await writeBlock(app.db, gap.taskId, sized.cases)).toBe(true);
  expect(await writeBlock(app.db, gap.taskId, sized.cases)).toBe(false);
  expect(await sifted(name, "aardvark")).toBe(0);

  await owner.post(`${path}/deletion`, { reason: "It was only a trial" });
  await runQueuedJobs(app.db, app.now);
  expect(await app.db.orm.searchBlock.count({ where: { taskId: gap.taskId } })).toBe(0);
});
