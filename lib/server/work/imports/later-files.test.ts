import { beforeAll, expect, test } from "vitest";
import { describeCounts } from "@/lib/rules/import-counts";
import { testConsole } from "@/test/console";
import { jsonl } from "@/test/import-samples";
import { importFile, tryImport, uploadForm } from "@/test/imports";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person("owner")));

const rows = (count, more) =>
  jsonl(Array.from({ length: count }, (_, n) => ({ input: `Question ${n}`, output: `Answer ${n}`, ...more(n) })));
const texts = (task, more = {}) => ({ task, input: "input", output: "output", ...more });
const labelled = (task, more = {}) => texts(task, { labels: [{ column: "human" }], selection: "random", ...more });
const verdictOf = (n) => (n % 2 ? "pass" : "fail");

test.each([8, 3_300])(
  "a later file of %i rows with no ids joins the cases that have its texts",
  async (count) => {
    const task = `joined_${count}`;
    const first = rows(count, (n) => ({ id: n, topic: "tea", chat: `chat ${n >> 1}` }));
    await importFile(app, owner, texts(task, { id: "id", class: "topic", group: "chat" }), first);
    const later = rows(count + 1, (n) => ({ human: n < 4 ? verdictOf(n) : "", why: "Rude" }));
    const mapping = labelled(task, { labels: [{ column: "human", tags: "why" }] });
    expect(await importFile(app, owner, mapping, later)).toMatchObject({ cases: 1, labels: 4, notes: [{ count }] });
    expect((await owner.get(`/tasks/${task}/cases/2`)).group).toBe("chat 1");
    expect(await app.db.orm.label.count({ where: { tags: { has: "rude" } } })).toBeGreaterThanOrEqual(4);
  },
  120_000,
);

test("the same text from another worker is another case, and a row that fits both is refused", async () => {
  const from = (worker) =>
    importFile(
      app,
      owner,
      texts("twins", { worker: "model" }),
      rows(1, () => ({ model: worker })),
    );
  expect([(await from("a")).cases, (await from("b")).cases]).toEqual([1, 1]);
  const { status, problems } = await tryImport(
    app,
    owner,
    labelled("twins"),
    rows(1, () => ({ human: "pass" })),
  );
  expect([status, problems]).toMatchObject([
    "failed",
    [{ row: 1, message: expect.stringContaining("Add an id column") }],
  ]);
});

test("a row for each person is one case with two labels", async () => {
  const content = ["ann", "bo"].map((who, at) => rows(2, (n) => ({ who, human: verdictOf(n * at) }))).join("\n");
  const mapping = labelled("raters", { labels: [{ column: "human", rater: "who" }] });
  expect(await importFile(app, owner, mapping, content)).toMatchObject({ rows: 4, cases: 2, labels: 4 });
  expect(await owner.get("/tasks/raters/agreement")).toMatchObject({ overlapped: 2, disputed: 1 });
  expect(describeCounts(await importFile(app, owner, mapping, content))).toBe("nothing new");
});

test("an import that makes stored labels count says so", async () => {
  const content = rows(6, (n) => ({ human: verdictOf(n) }));
  await importFile(app, owner, labelled("recount", { selection: "handpicked" }), content);
  const again = async () => describeCounts(await importFile(app, owner, labelled("recount"), content));
  expect([await again(), await again()]).toEqual(["a random sample of 6 stored labels", "nothing new"]);
});

test("a saved mapping answers its questions, picks no task, and hides no new column", async () => {
  const preview = (given, more = () => ({})) =>
    owner.post(
      "/imports/preview",
      uploadForm(
        given,
        rows(6, (n) => ({ risk: n / 10, ...more(n) })),
        "tuesday.jsonl",
      ),
    );
  const asked = ({ questions }) => questions.map(({ id }) => id);
  expect(asked(await preview({}))).toEqual(["who:risk", "line:risk"]);
  const verdicts = [{ column: "risk", failAt: 0.3, technique: "classifier", version: "v7" }];
  expect(asked(await preview({ verdicts }))).toEqual([]);
  await importFile(
    app,
    owner,
    texts("saved", { property: "safety", verdicts }),
    rows(6, (n) => ({ risk: n / 10 })),
  );

  expect(await preview({})).toMatchObject({ questions: [], mapping: { task: "tuesday", verdicts } });
  const wider = await preview({ task: "saved" }, (n) => ({ kim: verdictOf(n) }));
  expect([asked(wider), wider.mapping.property, wider.mapping.verdicts[0]]).toEqual([
    ["who:kim"],
    "safety",
    verdicts[0],
  ]);
  // On another scale, the saved line would fail every row.
  expect(asked(await preview({ task: "saved" }, (n) => ({ risk: n + 2 })))).toEqual(["who:risk", "line:risk"]);
  expect((await preview({ task: "saved" }, (n) => ({ risk: undefined, judge: verdictOf(n) }))).mapping.property).toBe(
    "safety",
  );
});
