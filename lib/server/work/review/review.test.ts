import { describe, expect, test } from "vitest";
import { LEASE_MS } from "@/lib/rules/review";
import { aCase, judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";

const app = testConsole();
const pass = { labels: [{ property: "quality", verdict: "pass" }] };
const fail = { labels: [{ property: "quality", verdict: "fail" }] };
const letLeasesExpire = () => (app.now = new Date(app.now.getTime() + LEASE_MS + 1));

async function queued(
  count,
  { overlap = 1, size = count, fields = (_at) => ({}), declaration = {}, properties = ["quality"] } = {},
) {
  const owner = await app.person("owner");
  const task = await newTask(owner, declaration);
  const cases = Array.from({ length: count }, (_, at) => aCase(`c${at}`, { a: "pass" }, fields(at)));
  await owner.post(`${task.path}/cases`, { cases });
  await owner.post(`${task.path}/samples`, { properties, size, overlap });
  const { id } = await app.db.orm.task.findUnique({ where: { name: task.name } });

  async function reviewer(roles = "reviewer") {
    const person = await app.person(roles, { tasks: [task.name] });
    return {
      ...person,
      next: (body = {}) => person.post("/review/next", body),
      label: (held, body = pass) => person.post(`/review/${held.assignment}/label`, body),
      tryLabel: (held, body = pass) => person.try.post(`/review/${held.assignment}/label`, body),
      queue: async () => (await person.get("/review/queues")).queues[0],
    };
  }
  const rows = () => app.db.orm.label.findMany({ where: { taskId: id }, orderBy: { id: "asc" } });
  const gold = async (held) => (await owner.get(`${task.path}/cases/${held.case.id}`)).gold[0]?.verdict;
  return { ...task, id, owner, reviewer, rows, gold };
}

async function drain(person) {
  const seen = [];
  for (let held; (held = await person.next()); seen.push(held.case.id)) await person.label(held);
  return seen;
}

describe("many reviewers", () => {
  test("twenty at once give each case exactly its overlap, and nothing is lost", async () => {
    const task = await queued(40, { overlap: 3 });
    const people = await Promise.all(Array.from({ length: 20 }, () => task.reviewer()));
    const seen = await Promise.all(people.map(drain));
    for (const cases of seen) expect(new Set(cases).size).toBe(cases.length);
    expect(seen.flat()).toHaveLength(120);
    const perCase = await app.db.orm.label.groupBy({ by: ["caseId"], where: { taskId: task.id }, _count: true });
    expect(perCase.map((it) => it._count)).toEqual(Array(40).fill(3));
  }, 60_000);

  test("the one remaining slot goes to one person, and the others are told that it is held", async () => {
    const task = await queued(1, { overlap: 2 });
    const first = await task.reviewer();
    await drain(first);
    const people = await Promise.all(Array.from({ length: 8 }, () => task.reviewer()));
    const given = await Promise.all(people.map((it) => it.next()));
    expect(given.filter(Boolean)).toHaveLength(1);
    expect(await people[given.indexOf(null)].queue()).toMatchObject({ available: 0, heldByOthers: 1 });
    expect(await first.queue()).toMatchObject({ available: 0, forOthers: 1 });
  });

  test("an expired lease still saves while its slot is free, and not once another has it", async () => {
    const task = await queued(2);
    const [slow, slower, quick] = [await task.reviewer(), await task.reviewer(), await task.reviewer()];
    const [taken, free] = [await slow.next(), await slower.next()];
    letLeasesExpire();
    const retaken = await quick.next();
    expect(retaken.case.id).toBe(taken.case.id);
    expect((await slow.tryLabel(taken)).error.code).toBe("not_needed");
    expect(await slower.label(free)).toMatchObject({ created: 1 });
    await quick.label(retaken);
    expect(await slow.next()).toBeNull();
    expect(await task.rows()).toHaveLength(2);
  });

  test("renewing keeps a case, and releasing gives it up", async () => {
    const task = await queued(1);
    const [holder, other] = [await task.reviewer(), await task.reviewer()];
    const { assignment } = await holder.next();
    letLeasesExpire();
    await holder.post(`/review/${assignment}/renew`);
    expect(await other.next()).toBeNull();
    await holder.post(`/review/${assignment}/release`);
    expect(await other.next()).not.toBeNull();
  });

  test("a class goes to the people named for it, and to everyone once they have left", async () => {
    const task = await queued(6, { fields: (at) => ({ class: at < 2 ? "legal" : "other" }) });
    const [lawyer, other] = [await task.reviewer(), await task.reviewer()];
    const address = `${task.path}/review/classes`;
    expect((await task.owner.try.put(address, { class: "legal", reviewers: [task.owner.id] })).status).toBe(422);
    await task.owner.put(address, { class: "legal", reviewers: [lawyer.id] });
    expect((await drain(other)).sort()).toEqual(["c2", "c3", "c4", "c5"]);
    expect(await other.queue()).toMatchObject({ available: 0, forOthers: 2 });
    await lawyer.label(await lawyer.next());
    await app.db.orm.user.update({ where: { id: lawyer.id }, data: { removedAt: app.now } });
    expect(await drain(other)).toHaveLength(1);
  });
});

describe("one reviewer", () => {
  test("a case that is sampled, hand-picked and held by the gate is served once", async () => {
    const task = await queued(1);
    await task.owner.post(`${task.path}/handpicks`, { cases: ["c0", "c0"], properties: ["quality"] });
    await Promise.all([1, 2].map(() => task.owner.post(`${task.path}/cases/c0/gate`)));
    const person = await task.reviewer();
    expect(await person.queue()).toMatchObject({ available: 1, urgent: 1 });
    expect(await drain(person)).toEqual(["c0"]);
    expect(await drain(await task.reviewer())).toEqual([]);
  });

  test("history and the case list show a long chat by its question and its answer", async () => {
    const input = [
      { role: "system", content: "Be brief. ".repeat(100) },
      { role: "user", content: 'Say "hi"' },
    ];
    const chat = [...input, { role: "assistant", content: "hi" }];
    const long = { said: "😀".repeat(500) };
    const outputs = [chat, JSON.stringify(chat), long];
    const task = await queued(3, { fields: (at) => ({ input, output: outputs[at] }) });
    const person = await task.reviewer();
    await drain(person);
    const { assignments } = await person.get("/review/history");
    const { cases } = await task.owner.get(`${task.path}/cases`);
    for (const listed of [assignments, cases]) {
      expect(listed.map((it) => it.input)).toEqual(Array(3).fill('Say "hi"'));
      expect(listed.map((it) => it.output).sort()).toEqual(["hi", "hi", expect.stringMatching(/^\{"said":"😀+…$/u)]);
    }
  });

  test("asking again gives the case already held, and the following one only on request", async () => {
    const person = await (await queued(3)).reviewer();
    const [first, again] = await Promise.all([person.next(), person.next()]);
    expect(again).toEqual(first);
    expect(first.remaining).toBe(3);
    const ahead = await person.next({ besides: [first.assignment] });
    expect(ahead.case.id).not.toBe(first.case.id);
    expect(await person.next({ besides: [first.assignment] })).toEqual(ahead);
    expect(await person.next()).toEqual(first);
    expect(await person.next({ count: false })).toEqual({ ...first, remaining: undefined });
  });

  test("a repeated request makes one label, with a NUL, an emoji and half a surrogate kept in its reason", async () => {
    const task = await queued(1);
    const person = await task.reviewer();
    const held = await person.next();
    const reason = "a\0b 🙂 \ud83d";
    const body = {
      labels: [{ property: "quality", verdict: "fail", reason, tags: ["Wrong  Date", "wrong date", "x\0"] }],
    };
    const answers = await Promise.all([1, 2, 3].map(() => person.label(held, body)));
    expect(answers.map(({ created }) => created).sort()).toEqual([0, 0, 1]);
    expect(await task.rows()).toHaveLength(1);
    const { assignments } = await person.get("/review/history");
    expect(assignments[0]).toMatchObject({
      input: "question c0",
      output: "answer c0",
      labels: [{ reason, tags: ["wrong date", "x\uFFFD"] }],
    });
    expect((await person.get(`${task.path}/review/tags`)).tags).toContain("wrong date");
  });

  test("a correction and an undo are new rows, and an undone case comes back to the same person", async () => {
    const task = await queued(1);
    const [person, other] = [await task.reviewer(), await task.reviewer()];
    const held = await person.next();
    await person.label(held);
    await person.label(held, fail);
    expect(await task.gold(held)).toBe("fail");
    expect((await person.get(`/review/${held.assignment}`)).labels).toMatchObject([{ verdict: "fail" }]);
    await person.post(`/review/${held.assignment}/undo`);
    await person.post(`/review/${held.assignment}/undo`);
    expect(await task.gold(held)).toBeUndefined();
    expect(await other.next()).toBeNull();
    expect((await person.next()).assignment).toBe(held.assignment);
    await person.label(held);
    const rows = await task.rows();
    expect(rows.map(({ verdict }) => verdict)).toEqual(["pass", "fail", "withdrawn", "pass"]);
    expect(rows.map(({ supersedesId }) => supersedesId)).toEqual([null, ...rows.slice(0, 3).map(({ id }) => id)]);
  });

  test("a skipped case is counted, goes to others, and can be brought back", async () => {
    const task = await queued(2);
    const person = await task.reviewer();
    for (let held; (held = await person.next());) await person.post(`/review/${held.assignment}/skip`);
    expect(await person.queue()).toMatchObject({ available: 0, skipped: 2 });
    const other = await task.reviewer();
    await other.label(await other.next());
    await person.post("/review/restore-skipped");
    expect(await drain(person)).toHaveLength(1);
    expect(await person.queue()).toBeUndefined();
  });

  test("holds come first and leave a share to samples; expired holds and erased cases are not served", async () => {
    const task = await queued(9, { size: 3 });
    const sampled = await app.db.orm.queueItem.findMany({ where: { taskId: task.id }, orderBy: { place: "asc" } });
    const rest = await app.db.orm.case.findMany({
      where: { taskId: task.id, id: { notIn: sampled.map((it) => it.caseId) } },
    });
    const hold = { taskId: task.id, property: "quality", needed: 1, open: true };
    const data = rest.map(({ id }, at) => ({ ...hold, caseId: id, heldUntil: app.daysAgo(at ? -at : 1) }));
    await app.db.orm.queueItem.createMany({ data });
    await app.db.orm.caseText.delete({ where: { caseId: sampled[0].caseId } });
    const person = await task.reviewer();
    expect(await person.queue()).toMatchObject({ available: 7, urgent: 5 });
    const holds = rest.map(({ externalId }) => externalId);
    expect((await drain(person)).map((id) => holds.indexOf(id))).toEqual([1, 2, 3, -1, 4, 5, -1]);
  });

  test("a score and criteria give the verdict, and a label that contradicts them is refused", async () => {
    const task = await queued(1);
    const { ref } = task.declaration.evaluators.find((it) => it.technique === "human").evaluation_basis;
    const criteria = [
      { id: "true", text: "Is true" },
      { id: "short", text: "Is short", required: false },
    ];
    const scale = { min: 0, max: 5, passAt: 3 };
    await task.owner.post(`${task.path}/rubrics`, { ref, criteria, scale, labelCriteria: true });
    const person = await task.reviewer();
    const held = await person.next();
    expect(held.properties).toMatchObject([{ property: "quality", rubric: { ref, scale, labelCriteria: true } }]);
    const send = (label) => person.tryLabel(held, { labels: [{ property: "quality", ...label }] });
    for (const bad of [
      {},
      { score: 6 },
      { score: 2, verdict: "pass" },
      { criteria: { other: "pass" } },
      { property: "tone", verdict: "pass" },
    ])
      expect((await send(bad)).status).toBe(422);
    for (const [label, verdict] of [
      [{ score: 0 }, "fail"],
      [{ score: 3, criteria: { true: "pass", short: "fail" } }, "pass"],
      [{ score: 5, criteria: { true: "fail" } }, "fail"],
      [{ criteria: { short: "pass" } }, "disputed"],
    ]) {
      await send(label);
      expect(await task.gold(held)).toBe(verdict);
    }
    expect((await task.rows())[0]).toMatchObject({ score: 0, rubricVersion: 1 });
  });

  test("one reading covers every open property of its case", async () => {
    const { declaration } = await newTask(await app.person("owner"));
    const human = declaration.evaluators.find((it) => it.technique === "human");
    const evaluators = [...declaration.evaluators, { ...human, property: "tone" }];
    const task = await queued(1, { declaration: { evaluators }, properties: ["quality", "tone"] });
    const person = await task.reviewer();
    const held = await person.next();
    expect(held).toMatchObject({ remaining: 1, properties: [{ property: "quality" }, { property: "tone" }] });
    expect((await person.tryLabel(held)).error.code).toBe("missing_label");
    await person.label(held, { labels: [...pass.labels, { property: "tone", verdict: "fail" }] });
    expect(await task.rows()).toHaveLength(2);
    expect(await person.next()).toBeNull();
  });
});

describe("blindness", () => {
  const secrets = {
    worker: "secret worker",
    metadata: { note: "secret metadata" },
    verdicts: [{ evaluator: judgeKey(), verdict: "fail", reason: "secret reason" }],
  };

  test("a reviewer gets the case and the rubric, and nothing of anyone else's", async () => {
    const task = await queued(1, { overlap: 2, fields: () => secrets });
    const [first, second] = [await task.reviewer(), await task.reviewer()];
    const theirs = await first.next();
    await first.label(theirs, { labels: [{ property: "quality", verdict: "fail", reason: "secret label" }] });
    const held = await second.next();
    await second.label(held);
    const reads = ["queues", "history", held.assignment].map((path) => second.get(`/review/${path}`));
    expect(JSON.stringify([held, await Promise.all(reads)])).not.toMatch(/secret|llm_judge|"fail"|sample|disputed/);
    expect((await second.try.get(`${task.path}/cases/c0`)).status).toBe(403);
    for (const id of [theirs.assignment, "x", 2 ** 40])
      expect((await second.tryLabel({ assignment: id })).status).toBe(404);
    expect((await task.rows()).map(({ sighted }) => sighted)).toEqual([false, false]);
  });

  test("an owner cannot read a case's verdicts while holding it, and their label is marked as sighted", async () => {
    const task = await queued(1, { fields: () => secrets });
    const person = await task.reviewer(["reviewer", "owner"]);
    const held = await person.next();
    expect((await person.try.get(`${task.path}/cases/c0`)).text).not.toMatch(/secret (reason|metadata)/);
    await person.label(held);
    expect((await person.try.get(`${task.path}/cases/c0`)).text).toMatch(/secret reason/);
    expect((await task.rows())[0].sighted).toBe(true);
  });
});
