import { starterDeclaration } from "../lib/rules/declarations";
import { kindsOfCase } from "../test/kinds-of-case";
import { expect, expectAccessible, importTable, test, unique } from "./support";
import { answer, readCase } from "./support/review";

const criteria = [
  { id: "true", text: "Is true" },
  { id: "whole", text: "Is complete" },
];
const plainCases = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, input: `Question ${n}`, output: `Answer ${n}` }));

async function queuedTask(owner, cases, { rubrics = { quality: {} }, overlap = 1 } = {}) {
  const task = unique("review");
  const [path, properties] = [`/tasks/${task}`, Object.keys(rubrics)];
  const declaration = starterDeclaration(task, "quality", []);
  const [human] = declaration.evaluators;
  const evaluators = properties.map((ref) => ({
    ...human,
    property: ref,
    evaluation_basis: { kind: "human_gold", ref },
  }));
  await owner.post("/tasks", { ...declaration, evaluators });
  for (const ref of properties) await owner.post(`${path}/rubrics`, { ref, criteria, ...rubrics[ref] });
  await owner.post(`${path}/cases`, { cases });
  await owner.post(`${path}/samples`, { properties, size: cases.length, overlap, confirmFails: false });
  const labelsOf = async (id) => (await owner.get(`${path}/cases/${id}`)).labels;
  return { task, path, tasks: [task], labelsOf };
}

test("two people label, undo and differ, and an owner rules, all by keyboard", async ({ person }) => {
  const owner = await person(["owner"]);
  const { path, tasks, labelsOf } = await queuedTask(owner.api, plainCases(2), { overlap: 2 });
  const [{ page }, second] = [await person(["reviewer"], { tasks }), await person(["reviewer"], { tasks })];
  await page.goto("/");
  await expect(page.getByRole("link", { name: "Label 2 cases" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Enter");

  const disputed = await answer(page, "p");
  await page.keyboard.press("u");
  expect(await readCase(page)).toBe(disputed);
  await expectAccessible(page);
  // Each of p, f, c, s, u, t and ? is a shortcut outside a field.
  const reason = "Up to scratch? Far from it 🙂";
  await answer(page, `r${reason}\ntunsupported fact\nf`);
  const agreed = await answer(page, "p");
  await expect(page.getByText("2 cases need a label from someone else.")).toBeVisible();
  await expect(page.getByText("All done")).toHaveCount(0);
  expect((await labelsOf(disputed)).at(-1)).toMatchObject({ verdict: "fail", reason, tags: ["unsupported fact"] });

  await second.page.goto("/review/label");
  await answer(second.page, "rIt reads well\np");
  await answer(second.page, "p");
  await expect(second.page.getByText("All done")).toBeVisible();

  await owner.page.goto(`${path}/agreement/disputes`);
  await expect(owner.page.getByRole("list", { name: "Labels" })).toContainText(/Far from it 🙂.*It reads well/);
  await owner.page.keyboard.type("fThe fact has no source\n");
  await expect(owner.page.getByText("No dispute is open")).toBeVisible();
  const gold = async (id) => (await owner.api.get(`${path}/cases/${id}`)).gold[0].verdict;
  expect([await gold(disputed), await gold(agreed)]).toEqual(["fail", "pass"]);
});

test("a reviewer with no mouse gives a file's judge its rates, and is never sent a verdict", async ({ person }) => {
  const owner = await person(["owner"]);
  const task = unique("unlabelled");
  // Odd sums are wrong. The judge misses one of those four, and passes all four right ones.
  const row = (n) => `s${n},${n} + 1?,${n % 2 ? "none" : n + 1},${n % 2 && n < 7 ? "fail" : "pass"},hidden reason\n`;
  const file = `id,q,a,judge,why\n${[0, 1, 2, 3, 4, 5, 6, 7].map(row).join("")}`;
  const verdicts = [{ column: "judge", reason: "why", technique: "llm_judge", version: "hidden-judge" }];
  const mapping = { task, id: "id", input: "q", output: "a", verdicts };
  await importTable(owner.api, mapping, file);
  await owner.api.post(`/tasks/${task}/samples`, { properties: ["quality"], size: 8, confirmFails: false });

  const { page } = await person(["reviewer"], { tasks: [task] });
  const responses = [];
  const read = async (response) => ({ url: response.url(), text: await response.text().catch(() => "") });
  page.on("response", (response) => response.url().includes("/_next/") || responses.push(read(response)));
  await page.goto("/review");
  await expect(page.getByRole("link", { name: "Start labelling" })).toBeVisible();
  await page.keyboard.press("Enter");
  for (let done = 0; done < 8; done++) await answer(page, Number((await readCase(page)).slice(1)) % 2 ? "f" : "p");
  await expect(page.getByText("All done")).toBeVisible();

  const received = await Promise.all(responses);
  const calls = received.filter(({ url }) => url.includes("/api/"));
  expect(calls.filter(({ text }) => text.includes(" + 1?"))).toHaveLength(8);
  expect(calls.filter(({ text }) => /"(pass|fail)"|verdict/.test(text))).toEqual([]);
  expect(received.filter(({ text }) => /hidden reason|hidden-judge/.test(text))).toEqual([]);
  await owner.page.goto(`/tasks/${task}`);
  await expect(owner.page.getByRole("main")).toContainText(/Catches 75% of failures.*100% of good work/i);
});

test("every kind of case is drawn as what it is, and nothing in one runs or is fetched", async ({ person, admin }) => {
  const kinds = kindsOfCase(`${admin.url}/remote`);
  const { tasks } = await queuedTask(
    admin,
    Object.entries(kinds).map(([id, fields]) => ({ id, ...fields })),
  );
  const { page } = await person(["reviewer"], { tasks });
  const fetched = [];
  page.on("request", (request) => request.url().includes("/remote/") && fetched.push(request.url()));
  const panel = (name) => page.getByRole("region", { name, exact: true });
  const expected = {
    text: [panel("Evidence"), "within 30 days"],
    markdown: [page.getByRole("table"), /Team\s*\|\s*20/],
    json: [page.getByRole("definition").first(), "Leeds"],
    chat: [panel("Input").getByRole("list", { name: "Transcript" }), /Calls find_order.*Result of find_order.*shipped/],
    trajectory: [page.getByRole("list", { name: "Steps" }), /Step 1 of 3.*disk full.*Step 3 of 3/],
    diff: [page.getByRole("group", { name: "Diff" }), "+  return list[list.length - 1];"],
    long: [panel("Input"), "The deposit is never returned."],
    hostile: [page.getByRole("article"), /<script>.*!\[.*<iframe.*Attachment not loaded/s],
  };
  await page.goto("/review/label");
  const seen = [];
  while (seen.length < Object.keys(kinds).length) {
    const [part, text] = expected[await readCase(page)];
    await expect(part).toContainText(text);
    await expect(page.getByRole("article").locator("img, iframe, script, link, a[href]")).toHaveCount(0);
    await expectAccessible(page);
    seen.push(await answer(page, "c"));
  }
  expect(seen.sort()).toEqual(Object.keys(kinds).sort());
  expect([fetched, await page.evaluate("window.ran")]).toEqual([[], undefined]);
});

test("on a phone: criteria and a score, a skip, and a correction from history", async ({ person, admin }) => {
  const rubrics = { quality: { labelCriteria: true }, tone: { scale: { min: 1, max: 5, passAt: 4 } } };
  const { tasks, labelsOf } = await queuedTask(admin, plainCases(2), { rubrics });
  const { page } = await person(["reviewer"], { tasks });
  await page.setViewportSize({ width: 390, height: 844 });
  await page.emulateMedia({ colorScheme: "dark" });
  const tap = async (name) => {
    const button = page.getByRole("button", { name, exact: true });
    await expect(button).toBeInViewport({ ratio: 1 });
    // Any quicker in the same place, and it would be the second half of a double tap.
    await button.click({ delay: 400 });
  };
  await page.goto("/review/label");
  const id = await readCase(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);
  for (const name of ["Pass", "Fail", "4"]) await tap(name);
  expect(await readCase(page)).not.toBe(id);
  await tap("Skip");
  await expect(page.getByText("You skipped 1 case.")).toBeVisible();
  expect(await labelsOf(id)).toMatchObject([
    { property: "quality", verdict: "fail", criteria: { true: "pass", whole: "fail" } },
    { property: "tone", verdict: "pass", score: 4 },
  ]);

  await page.getByRole("link", { name: "Your queues" }).click();
  await page.getByRole("link", { name: `Correct ${id}` }).click();
  await readCase(page);
  await page.getByRole("button", { name: /^Score from 1 to 5/ }).click();
  for (const name of ["2", "Save"]) await tap(name);
  await expect(page.getByText("Score 2")).toBeVisible();
  expect((await labelsOf(id)).map(({ status }) => status)).toEqual(["live", "superseded", "live"]);
});

test("words at fault are marked by key, by selection and on a phone, beside the evidence", async ({
  person,
  admin,
}) => {
  const output = `You have **60 days**. Yes, 60 days.\n\n${"A long way down.\n\n".repeat(80)}שלום, עולם.`;
  const evidence = { items: [{ ref: "policy", content: "Returns close after 30 days." }] };
  const { tasks, labelsOf } = await queuedTask(admin, [{ id: "m1", input: "How long?", output, evidence }]);
  const { page } = await person(["owner", "reviewer"], { tasks });
  const panel = (name) => page.getByRole("region", { name, exact: true });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const painted = () => page.evaluate(() => [...(CSS.highlights.get("at-fault") ?? [])].map(String));
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto(`/review/label?task=${tasks[0]}`);
  await readCase(page);
  await page.getByText("שלום").scrollIntoViewIfNeeded();
  await expect(panel("Evidence")).toBeInViewport({ ratio: 1 });
  expect(await page.getByText("שלום").evaluate((it) => getComputedStyle(it).direction)).toBe("rtl");

  await page.keyboard.type("m90 days\n");
  await expect(page.getByText("does not have these words")).toBeVisible();
  await page.keyboard.press("Escape");
  await page.keyboard.type("m60 DAYS\n");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await panel("Output").getByText("**60 days**", { exact: true }).selectText();
  await page.keyboard.press("m");
  await expect.poll(painted).toEqual(["60 days", "**60 days**"]);
  await button("Remove the mark on **60 days**").click();
  await expectAccessible(page);

  await page.setViewportSize({ width: 390, height: 844 });
  await panel("Output").getByText("A long way down.").nth(40).selectText();
  await button("Mark as at fault").click();
  const place = await page.evaluate(() => scrollY);
  await button("Rubric").click();
  await expect(panel("Quality").getByRole("heading")).toBeInViewport();
  await button("Reason").click();
  await page.keyboard.type("It is 30");
  await expect(page.getByRole("textbox", { name: "Reason" })).toBeInViewport({ ratio: 1 });
  await button("Back to the case").click();
  expect(await page.evaluate(() => [scrollY, document.documentElement.scrollWidth])).toEqual([place, 390]);
  await button("Fail").click();
  await expect(page.getByText("All done")).toBeVisible();
  const marks = [
    { quote: "60 days", occurrence: 2 },
    { quote: "A long way down.", occurrence: 41 },
  ];
  expect(await labelsOf("m1")).toMatchObject([{ verdict: "fail", reason: "It is 30", marks }]);

  await page.goto(`/tasks/${tasks[0]}/cases/m1`);
  await expect(page.getByRole("list", { name: "Words at fault" }).getByRole("listitem")).toHaveCount(2);
  await expect.poll(painted).toEqual(marks.map(({ quote }) => quote));
});

test("a long scale is typed, and a half-written reason outlasts an undo", async ({ person, admin }) => {
  const rubrics = { quality: { scale: { min: 0, max: 100, passAt: 70 } } };
  const { tasks, labelsOf } = await queuedTask(admin, plainCases(2), { rubrics });
  const { page } = await person(["reviewer"], { tasks });
  await page.goto("/review/label");
  const first = await answer(page, "85\n");
  const second = await readCase(page);
  await expect(page.getByRole("spinbutton", { name: "Score" })).toBeFocused();
  await page.keyboard.type("4erToo vague\n1");
  await expect(page.getByRole("spinbutton", { name: "Score" })).toHaveValue("41");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("u");
  await expect(page.getByRole("article", { name: `Case ${first}` })).toBeVisible();
  await answer(page, "\n");
  await answer(page, "40\n");
  await expect(page.getByText("All done")).toBeVisible();
  expect([(await labelsOf(first)).at(-1), ...(await labelsOf(second))]).toMatchObject([
    { verdict: "pass", score: 85 },
    { verdict: "fail", score: 40, reason: "Too vague" },
  ]);
});

test("a double press, a lost answer and a reload while offline each leave one label", async ({ person, admin }) => {
  const { tasks, labelsOf } = await queuedTask(admin, plainCases(3));
  const { page } = await person(["reviewer"], { tasks });
  const loadedAhead = page.waitForResponse((it) => it.request().postDataJSON()?.besides?.length === 1);
  await page.goto("/review/label");
  await loadedAhead;
  const pressedTwice = await readCase(page);
  // Both presses are made in the page, since a busy machine could put a long wait between two calls from here.
  await page.evaluate(async () => {
    for (let press = 0; press < 2; press++) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "p", code: "KeyP", bubbles: true }));
      await Promise.resolve();
    }
  });
  await expect(page.getByText("1 labelled, 2 left")).toBeVisible();
  await expect(page.getByText("Previous case saved")).toBeVisible();

  await page.route("**/api/v1/review/*/label", (route) => route.fetch().then(() => route.abort()));
  const answerLost = await answer(page, "f");
  await expect(page.getByText("The server cannot be reached")).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await expect(page.getByText("Previous case saved")).toBeVisible();

  await page.route("**/api/v1/review/*/label", (route) => route.abort());
  const neverSent = await answer(page, "c");
  await page.reload();
  await expect(page.getByText("This browser is keeping 1 answer")).toBeVisible();
  expect(await labelsOf(neverSent)).toEqual([]);
  await page.unrouteAll({ behavior: "ignoreErrors" });
  // "Cannot judge" hands the case on.
  await expect(page.getByText("1 case needs a label from someone else.")).toBeVisible();
  const stored = await Promise.all([pressedTwice, answerLost, neverSent].map(labelsOf));
  expect(stored).toMatchObject([[{ verdict: "pass" }], [{ verdict: "fail" }], [{ verdict: "cannot-judge" }]]);
});

test("a person whose case has gone to someone else is told so, and goes on", async ({ person, admin }) => {
  const { tasks, labelsOf } = await queuedTask(admin, plainCases(1));
  const [slow, quick] = [await person(["reviewer"], { tasks }), await person(["reviewer"], { tasks })];
  await slow.page.goto("/review/label");
  await readCase(slow.page);
  // A lease that is given up is as one that ran out.
  await slow.api.post(`/review/${(await slow.api.post("/review/next", {})).assignment}/release`);
  const { assignment } = await quick.api.post("/review/next", {});
  await quick.api.post(`/review/${assignment}/label`, { labels: [{ property: "quality", verdict: "pass" }] });
  await slow.page.keyboard.press("f");
  await expect(slow.page.getByText("Your label of c0 was not saved.")).toBeVisible();
  await expect(slow.page.getByText("All done")).toBeVisible();
  expect(await labelsOf("c0")).toMatchObject([{ verdict: "pass" }]);
});

test("an owner gives a class to one reviewer, and the other is not served it", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const cases = plainCases(3).map((it, n) => ({ ...it, class: n ? "other" : "legal" }));
  const { path, tasks } = await queuedTask(api, cases);
  const [lawyer, other] = [await person(["reviewer"], { tasks }), await person(["reviewer"], { tasks })];
  await page.goto(`${path}/samples`);
  await page.getByRole("button", { name: "Assign legal" }).click();
  await page.getByLabel(lawyer.name).check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("table", { name: "Reviewers by class" })).toContainText(lawyer.name);
  await other.page.goto("/review");
  await expect(other.page.getByRole("link", { name: "Label 2 cases" })).toBeVisible();
  await expect(other.page.getByText("1 case needs a label from someone else.")).toBeVisible();
});
