import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Prisma } from "@/lib/server/platform/db";
import { aCase, judgeKey, newTask, putLabels, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";
import { governedTask } from "@/test/governance";
import { importFile, tryImport } from "@/test/imports";
import {
  codeOf,
  expectVerified,
  figuresOf,
  fileOf,
  load,
  newName,
  range,
  reason,
  rowCounts,
  sameCase,
  truthOf,
  undo,
} from "@/test/mending";
import { runQueuedJobs } from "@/test/run-queued-jobs";

const app = testConsole();

describe("undoing an import", () => {
  const number = fc.integer({ min: 0, max: 23 });
  const step = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.record({
        kind: fc.constant("import"),
        from: number,
        size: fc.integer({ min: 1, max: 12 }),
        judges: fc.subarray(["a", "bb"]),
        every: fc.constantFrom(1, 1, 2),
        swapped: fc.boolean(),
        selection: fc.constantFrom("random", "random", "handpicked"),
        column: fc.constantFrom("human", "human", "second"),
      }),
    },
    { weight: 1, arbitrary: fc.record({ kind: fc.constant("send"), n: number }) },
    {
      weight: 2,
      arbitrary: fc.record({ kind: fc.constant("label"), n: number, verdict: fc.constantFrom("pass", "fail") }),
    },
    { weight: 3, arbitrary: fc.record({ kind: fc.constant("undo"), pick: fc.nat() }) },
  );

  test("any sequence of imports, labels and undos equals that sequence without the undone imports", async () => {
    const owner = await app.person(["owner", "reviewer"]);
    const start = app.now;
    let undos = 0;

    /** Plays the steps that are not skipped, and gives the places of the imports that it undid. */
    async function play(task, steps, skipped) {
      const [live, undone] = [[], new Set()];
      for (const [at, it] of steps.entries()) {
        app.now = new Date(start.getTime() + at * 3_600_000);
        if (it.kind === "import" && !skipped?.has(at)) {
          const numbers = range(it.from, it.from + it.size);
          const label = (n) => ((n - it.from) % it.every ? null : truthOf(it.swapped ? Number(!(n % 3)) : n));
          live.push({ at, ...(await load(app, owner, task, numbers, { ...it, label })) });
        }
        if (it.kind === "send" || it.kind === "label")
          await owner.post(`/tasks/${task}/cases`, { cases: [sameCase(it.n)] });
        if (it.kind === "label") await putLabels(app, owner, task, { [it.n]: it.verdict });
        if (it.kind === "undo" && !skipped && live.length) {
          const [chosen] = live.splice(it.pick % live.length, 1);
          expect(codeOf(await undo(owner, chosen))).toBe("202 ok");
          undone.add(chosen.at);
          undos++;
        }
      }
      return undone;
    }

    const steps = fc.array(step, { minLength: 3, maxLength: 8, size: "max" });
    await fc.assert(
      fc.asyncProperty(steps, async (given) => {
        const sequence = [...given, { kind: "undo", pick: 0 }];
        const [mended, clean] = [
          (await newTask(owner, { judges: [] })).name,
          (await newTask(owner, { judges: [] })).name,
        ];
        await play(clean, sequence, await play(mended, sequence));
        expect(await figuresOf(owner, mended)).toEqual(await figuresOf(owner, clean));
      }),
      { seed: Number(process.env.SEED ?? 14), numRuns: Number(process.env.RUNS ?? 20), endOnFailure: true },
    );
    expect(undos).toBeGreaterThan(20);
    await expectVerified(owner);
  }, 300_000);

  test("a task that it made goes with no row left behind, and the corrected file imports under the same name", async () => {
    const owner = await app.person("owner");
    const [task, before] = [newName(), await rowCounts(app)];
    const first = await load(app, owner, task, range(0, 1_100));
    const second = await load(app, owner, task, range(1_000, 1_200), { judges: ["a", "bb"] });
    await owner.post(`/tasks/${task}/voids`, { target: { kind: "import", id: first.id }, reason });
    expect((await owner.get(`/imports/${first.id}/undo`)).effects[0]).toBe(
      "It removes 1,000 cases, 1,000 verdicts and 1,000 labels, for good.",
    );
    await undo(owner, first);
    await expectVerified(owner);
    expect((await owner.get(`/tasks/${task}`)).caseCount).toBe(200);
    await undo(owner, second);
    expect(await rowCounts(app)).toEqual(before);
    expect((await owner.get(`/imports/${second.id}`)).status).toBe("undone");
    expect(codeOf(await undo(owner, second))).toBe("409 already_undone");

    const [mapping, ...file] = fileOf(task, range(0, 30));
    await importFile(app, owner, { ...mapping, input: "out", output: "q" }, ...file);
    expect(await owner.get(`/tasks/${task}`)).toMatchObject({ version: 1, caseCount: 30 });
    await expectVerified(owner);
  });

  test("it restores a sample that it extended, and leaves one that was drawn later a random draw of the rest", async () => {
    const owner = await app.person(["owner", "reviewer"]);
    const { name, path } = await newTask(owner);
    await owner.post(`${path}/cases`, { cases: range(0, 60).map((n) => sameCase(n, { a: truthOf(n) })) });
    await owner.post(`${path}/samples`, { properties: ["quality"], size: 20, by: [judgeKey()] });
    await putLabels(
      app,
      owner,
      name,
      Object.fromEntries((await queuedCases(app, name)).slice(0, 12).map((n) => [n, truthOf(n)])),
    );
    const [before, queue] = [await figuresOf(owner, name), await queuedCases(app, name)];
    await undo(
      owner,
      await load(app, owner, name, range(40, 80), { judges: ["bb"], label: (n) => (n % 2 ? "fail" : null) }),
    );
    expect([await figuresOf(owner, name), await queuedCases(app, name)]).toEqual([before, queue]);

    const extending = await load(app, owner, name, range(40, 60), {
      judges: [],
      label: (n) => (n % 2 ? "fail" : null),
    });
    await owner.post(`${path}/samples`, { properties: ["quality"], size: 5 });
    const unlabelled = await load(app, owner, name, range(100, 130), { label: () => null });
    await owner.post(`${path}/cases`, { cases: range(130, 140).map((n) => sameCase(n, { a: "pass" })) });
    await owner.post(`${path}/samples`, { properties: ["quality"], size: 8 });
    for (const it of [extending, unlabelled]) expect(codeOf(await undo(owner, it))).toBe("202 ok");
    const left = await queuedCases(app, name);
    await putLabels(app, owner, name, Object.fromEntries(left.map((n) => [n, truthOf(n)])));
    const { samples } = await owner.get(`${path}/samples`);
    expect(samples.map((it) => [it.cases, it.drawn - it.labelled, it.emptyStrata])).toEqual([
      [10, 0, 0],
      [60, 0, 0],
    ]);
    expect(samples.flatMap(({ rounds }) => rounds).some(({ imported }) => imported)).toBe(false);
  });

  test("other people's work is named, and lost only on a yes; a case that the gate answered on stays", async () => {
    const owner = await app.person(["owner", "reviewer"], { name: "Ada" });
    const { name, path } = await newTask(owner);
    const empty = await figuresOf(owner, name);
    const imported = await load(app, owner, name, range(0, 10), { label: () => null });
    await putLabels(app, owner, name, { 1: "fail", 2: "pass" });
    await owner.post(`${path}/cases`, { cases: [sameCase(6)] });
    await owner.post(`${path}/verdicts`, {
      verdicts: [{ case: "6", evaluator: judgeKey(), attempt: 2, verdict: "pass" }],
    });
    await owner.post(`${path}/cases/3/gate`);
    expect((await owner.get(`/imports/${imported.id}/undo`)).lostWork).toEqual([
      "2 labels by Ada",
      `1 verdict of ${judgeKey()}, sent apart from this file`,
    ]);
    expect(codeOf(await undo(owner, imported))).toBe("409 work_would_be_lost");
    expect(codeOf(await undo(await app.key("pipeline"), imported, { discardWork: true }))).toBe("403 forbidden");
    await undo(owner, imported, { discardWork: true });
    const after = await figuresOf(owner, name);
    expect(after.exported.map(({ id }) => id)).toEqual(["3", "6"]);
    expect(after.traffic).toEqual(empty.traffic);
  });

  test("a ruling on its labels goes with them, from a case that stays too", async () => {
    const [owner, reviewer] = [await app.person("owner", { name: "Bo" }), await app.person("reviewer")];
    const { name, path } = await newTask(owner);
    await owner.post(`${path}/cases`, { cases: [sameCase(1)] });
    await putLabels(app, reviewer, name, { 1: "pass" });
    const before = await figuresOf(owner, name);
    const imported = await load(app, owner, name, [1], { label: () => "fail" });
    await owner.post(`${path}/cases/1/adjudication`, { property: "quality", verdict: "fail", reason });
    expect((await undo(owner, imported)).error.details).toEqual({ lostWork: ["1 label by Bo"] });
    await undo(owner, imported, { discardWork: true });
    expect(await figuresOf(owner, name)).toEqual(before);
  });

  test("a large one goes on as a job, spares a label given meanwhile, and holds back the next import", async () => {
    const owner = await app.person(["owner", "reviewer"]);
    const { name, path } = await newTask(owner);
    const imported = await load(app, owner, name, range(0, 5_100), { judges: [], label: () => null });
    expect((await undo(owner, imported)).body.finished).toBe(false);
    expect((await owner.get(`/imports/${imported.id}`)).status).toBe("undoing");
    expect(codeOf(await owner.try.post(`${path}/deletion`, { reason }))).toBe("409 task_busy");
    await putLabels(app, owner, name, { 7: "fail" });
    await expectVerified(owner);

    const { ledgerSeq } = await app.db.orm.mending.findFirstOrThrow();
    const asMending = (sql) =>
      app.db.transaction(async (tx) => {
        await tx.execute`SELECT set_config('touchstone.mending', ${String(ledgerSeq)}, true)`;
        await tx.execute(Prisma.raw(sql));
      });
    const other = await newTask(owner);
    await owner.post(`${other.path}/cases`, { cases: [aCase("other", { a: "pass" })] });
    const beyond = [
      "DELETE FROM ledger_entries",
      "DELETE FROM gate_answers",
      "TRUNCATE verdicts",
      "DELETE FROM verdicts",
    ];
    for (const sql of [
      ...beyond,
      "UPDATE labels SET verdict = 'pass'",
      "DELETE FROM cases WHERE external_id = 'other'",
    ])
      await expect(asMending(sql), sql).rejects.toThrow(/append-only/);
    await expect(app.db.execute`DELETE FROM cases`).rejects.toThrow(/append-only/);

    await tryImport(app, owner, ...fileOf(name, range(0, 3)));
    await runQueuedJobs(app.db, app.advance(0.001));
    expect((await figuresOf(owner, name)).exported.map(({ id }) => id)).toEqual(["0", "1", "2", "7"]);
    await expect(asMending("DELETE FROM cases WHERE external_id = '7'")).rejects.toThrow(/append-only/);
  });

  test("cited evidence, or a blocking judge's, goes only by a motion, and later motions list it", async () => {
    const task = await governedTask(app);
    const { owner, name } = task;
    await task.label({ passes: 80, fails: 60 });
    const cited = await load(app, owner, name, range(0, 6));
    const { id: decision } = await task.trust();
    app.advance(0.01);
    const later = await load(app, owner, name, range(10, 16));
    const adviser = await load(app, owner, name, range(10, 16), { judges: ["bb"], label: () => null });
    expect((await undo(owner, cited)).error).toMatchObject({
      code: "motion_required",
      details: { decisions: [decision] },
    });
    expect((await undo(owner, later)).error).toMatchObject({ code: "motion_required", details: { decisions: [] } });
    expect(codeOf(await undo(owner, adviser))).toBe("202 ok");

    await task.pass({ kind: "mend", act: { kind: "undo", import: cited.id } });
    await runQueuedJobs(app.db, app.now);
    expect(await task.read()).toMatchObject({
      caseCount: 146,
      evaluators: [{}, { key: judgeKey(), suspended: false }],
    });
    const { body } = await task.propose({ kind: "policy", policy: { minTpr: 0.7 } });
    const { mendings } = (await owner.get(`/motions/${body.id}`)).evidence.influences;
    expect(mendings.map(({ what }) => what.split(", removing ")[1])).toEqual([
      "0 cases, 6 verdicts and 0 labels",
      "6 cases, 6 verdicts and 6 labels",
    ]);
    await expectVerified(owner);
  });

  test("an import made by 0.1.0 is refused, with what to do instead", async () => {
    const owner = await app.person("owner");
    const { id } = await load(app, owner, newName(), range(0, 3));
    await app.db.orm.import.update({ where: { id }, data: { undoable: false } });
    expect((await undo(owner, { id })).error).toMatchObject({
      code: "not_undoable",
      message: expect.stringMatching(/Void its labels/),
    });
  });
});
