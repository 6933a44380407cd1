import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { starterDeclaration } from "../lib/rules/declarations";
import { csv, HEADER, promptfoo, ROWS } from "../test/import-samples";
import { expect, expectAccessible, test, unique } from "./support";

const choose = (page, name, content) =>
  page
    .getByLabel("File to import")
    .setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

const answer = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** An owner who can see only one new task, and so no mapping that another test saved. */
async function ownerOf(person, task) {
  const owner = await person(["owner"], { tasks: [task] });
  await owner.page.goto("/import");
  await expect(owner.page.getByText("None yet.")).toBeVisible();
  return owner;
}

test("a table goes from the drop to its calibration, and its mapping is kept", async ({ person }) => {
  const task = unique("support");
  const { page, api } = await ownerOf(person, task);
  await expectAccessible(page);
  await choose(page, `${task}.csv`, csv().replace("four", "<img src=x onerror=alert(1)>"));
  await expect(page.getByRole("table", { name: "Preview" })).toContainText("<img src=x onerror=alert(1)>");
  await expect(page.getByLabel("Output", { exact: true })).toHaveValue("answer");
  await expect(page.getByRole("group", { name: "human", exact: true })).toContainText("1 pass, 1 fail");
  await page.getByRole("group", { name: "score", exact: true }).getByLabel("Passes at or above").fill("0.6");
  await expectAccessible(page);
  for (const name of ["A model or a check: it is a judge", "Yes", "Yes"]) await answer(page, name);

  await page.getByRole("button", { name: "Import 3 rows" }).click();
  await expect(page.getByText("Say how the labelled rows were chosen")).toBeVisible();
  await page.getByLabel("All of them, or at random").check();
  await page.getByRole("button", { name: "Import 3 rows" }).click();
  await expect(page).toHaveURL(`/tasks/${task}`);
  expect((await api.get(`/tasks/${task}/cases/009`)).verdicts.map(({ verdict }) => verdict)).toEqual([
    "insufficient-evidence",
    "fail",
  ]);

  await page.goto("/import");
  await page.getByRole("link", { name: `${task}.csv` }).click();
  await expect(page.getByRole("heading", { name: "Imported 3 cases, 6 verdicts and 2 labels" })).toBeVisible();
  await expectAccessible(page);
  await page.goBack();
  await choose(page, "next week.csv", csv());
  await expect(page.getByText(`Filled in as for ${task}.csv`)).toBeVisible();
  await expect(page.getByLabel("Passes at or above")).toHaveValue("0.6");
  await expect(page.getByText("to answer")).toBeHidden();
  await expect(page.getByLabel("Task", { exact: true })).toHaveValue("next_week");
  await page.getByRole("button", { name: `Add to ${task}` }).click();
  await expect(page.getByLabel("Task", { exact: true })).toHaveValue(task);
});

test("what a file does not say is asked with its rows, and the answers outlast a file setting", async ({ person }) => {
  const task = unique("asked");
  const { page, api } = await ownerOf(person, task);
  const [scores, rude] = [[0.9, 0.8, 0.2, 0.7, 0.1, 0.3, 0.2, 8.5], "yyynnnnn"];
  const rows = scores.map((score, n) => [`c${n}`, `Question ${n}?`, `Reply number ${n}.`, String(score), rude[n]]);
  await choose(page, `${task}.csv`, csv([["id", "question", "answer", "judge", "maria"], ...rows]));
  const asked = (name) => page.getByRole("group", { name });

  await expect(asked('"maria" looks like a judgement')).toContainText("Reply number 3.");
  await expectAccessible(page);
  // The second click must not answer the next question.
  await page.getByRole("button", { name: "People: these are labels" }).dblclick();
  await expect(asked('"8.5" is outside the scale of 0 to 1')).toContainText("Reply number 7.");
  await answer(page, "Pass");
  await page.getByRole("button", { name: "Take back the last answer" }).click();
  await answer(page, "The judge broke");
  await page.getByRole("button", { name: "Import 8 rows" }).click();
  await expect(page.getByText("Answer the questions above first.")).toBeVisible();
  await answer(page, "No, high scores are the failures");
  await page.getByLabel("Move the line for judge").fill("0.65");
  await expect(asked("a score of 0.65 or more is a failure")).toContainText("Reply number 3.");
  await answer(page, "Yes");
  await answer(page, 'No, "yes" means bad');
  await expect(page.getByText("Every question is answered")).toBeVisible();

  await page.getByRole("button", { name: "File settings" }).click();
  await page.getByLabel("Encoding").selectOption("windows-1252");
  await expect(page.getByText("Every question is answered")).toBeHidden();
  await expect(page.getByLabel("Fails at or above")).toHaveValue("0.65");
  await page.getByLabel("All of them, or at random").check();
  await page.getByRole("button", { name: "Import 8 rows" }).click();
  await expect(page).toHaveURL(`/tasks/${task}`);
  expect((await api.get(`/tasks/${task}/calibration`)).evaluators[0].counts).toMatchObject({
    goldFail: { fail: 2, pass: 1 },
    goldPass: { pass: 3, fail: 1, error: 1 },
  });
});

test("another encoding, and a word far down the file, are mended without leaving the wizard", async ({ person }) => {
  const task = unique("mended");
  const { page, api } = await ownerOf(person, task);
  const rows = Array.from({ length: 2100 }, (_, n) =>
    ROWS[1]
      .with(0, `r${n}`)
      .with(5, n === 2050 ? "Tie" : "fail")
      .with(8, ""),
  );
  await choose(page, `${task}.csv`, Buffer.from(csv([HEADER, ...rows], { separator: ";" }), "latin1"));
  await expect(page.getByText("Line 2 is not utf-8 text")).toBeVisible();
  await page.getByLabel("Encoding").selectOption("windows-1252");
  await expect(page.getByRole("table", { name: "Preview" })).toContainText("Où est le café ?");

  await answer(page, "Leave it out");
  await expect(page.getByText('"human" is empty in the first rows')).toBeVisible();
  await answer(page, "Leave it out");

  await page.getByRole("button", { name: "Import the file" }).click();
  await expect(page.getByRole("table", { name: "Problems" })).toContainText('2,052judge"Tie" is not a verdict');
  expect((await api.send("GET", `/tasks/${task}`)).status).toBe(404);
  await page.getByRole("button", { name: "Back to the columns" }).click();
  await page.getByLabel("“Tie” means").selectOption("Abstained");
  await page.getByRole("button", { name: "Import the file" }).click();
  await expect(page).toHaveURL(`/tasks/${task}`, { timeout: 30_000 });
  expect((await api.get(`/tasks/${task}/cases/r2050`)).verdicts[0].verdict).toBe("insufficient-evidence");
});

test("promptfoo's results need no mapping, and what was interpreted is said", async ({ person }) => {
  const task = unique("promptfoo");
  const { page } = await ownerOf(person, task);
  await choose(page, `${task}.json`, promptfoo());
  await expect(page.getByText("promptfoo results, 3 rows")).toBeVisible();
  await page.getByLabel("Hand-picked").check();
  await page.getByRole("button", { name: "Import 3 rows" }).click();
  await expect(page.getByRole("heading", { name: "Imported 3 cases, 5 verdicts and 1 label" })).toBeVisible();
  await expect(page.getByText("Rows on which the provider failed")).toBeVisible();
});

test("an import that is begun from a task goes into that task, whatever the file is called", async ({ person }) => {
  const task = unique("empty");
  const { page, api } = await ownerOf(person, task);
  await api.post("/tasks", starterDeclaration(task, "quality"));
  await page.goto(`/tasks/${task}`);
  await page.getByRole("link", { name: "Import results" }).click();
  await choose(page, "results.csv", csv());
  await expect(page.getByLabel("Task", { exact: true })).toHaveValue(task);
});

test("the settings shown for live traffic bring an exporter's spans in", async ({ person, admin }) => {
  const task = unique("live");
  const { page, api } = await person(["owner"], { tasks: [task] });
  await api.post("/tasks", starterDeclaration(task, "quality"));
  await page.goto("/import");
  const [, endpoint] = /ENDPOINT=(\S+)/.exec(await page.getByRole("group", { name: "Exporter settings" }).innerText());
  const { key } = await admin.post("/keys", { name: "Exporter", kind: "pipeline", tasks: [task] });
  const exporter = new OTLPTraceExporter({
    url: `${endpoint}/v1/traces`,
    headers: { authorization: `Bearer ${key}` },
    timeoutMillis: 60_000,
  });
  const provider = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] });
  const attributes = {
    "gen_ai.prompt": "Hello",
    "gen_ai.completion": "Hi",
    "touchstone.case_id": "one",
    "touchstone.trial": 2,
  };
  const endedAt = new Date("2026-01-31T09:30:00Z");
  provider.getTracer("test").startSpan("chat", { attributes, startTime: endedAt }).end(endedAt);
  await provider.shutdown();
  expect(await api.get(`/tasks/${task}/cases/one`)).toMatchObject({
    output: "Hi",
    trial: 2,
    occurredAt: endedAt.toISOString(),
  });
});
