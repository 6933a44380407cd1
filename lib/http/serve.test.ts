import { describe, expect, test } from "vitest";
import { starterDeclaration } from "@/lib/rules/declarations";
import { placeInWords } from "@/lib/schemas/plain-messages";
import { testConsole } from "@/test/console";

const app = testConsole();
const keyed = (key) => ({ "idempotency-key": key });
const newKey = (name) => ({ name, kind: "pipeline" });
const keysNamed = (name) => app.db.orm.apiKey.count({ where: { name } });

describe("an Idempotency-Key", () => {
  test("acts once for requests sent together or later, and keeps no secret in the clear", async () => {
    const admin = await app.person("admin");
    const send = () => admin.try.post("/keys", newKey("once"), keyed("a-secret-request-key"));
    const answers = [...(await Promise.all([send(), send(), send(), send()])), await send()];
    expect(new Set(answers.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
    expect(answers.filter(({ headers }) => headers.has("idempotent-replayed"))).toHaveLength(4);
    expect(await keysNamed("once")).toBe(1);
    const stored = JSON.stringify(await app.db.orm.keyedRequest.findMany());
    for (const secret of [answers[0].body.key, "a-secret-request-key"]) expect(stored).not.toContain(secret);

    app.advance(1);
    expect((await send()).body.key).not.toBe(answers[0].body.key);
  });

  test("belongs to its sender and its request, and is free again after a refusal", async () => {
    const [one, other] = [await app.person("admin"), await app.person("admin")];
    expect((await one.try.post("/tasks/none/erasures", { cases: ["a"], reason: "x" }, keyed("k"))).status).toBe(404);
    const first = await one.post("/keys", newKey("own"), keyed("k"));
    expect((await other.post("/keys", newKey("own"), keyed("k"))).key).not.toBe(first.key);
    expect((await one.try.post("/keys", newKey("else"), keyed("k"))).error.code).toBe("idempotency_key_reused");
    expect((await one.try.post("/keys", newKey("else"), keyed("k".repeat(256)))).status).toBe(400);
    expect(await keysNamed("else")).toBe(0);
  });

  test("after a crash, acts again only where that is harmless", async () => {
    const admin = await app.person(["admin", "owner"]);
    const addKey = () => admin.try.post("/keys", newKey("crashed"), keyed("c1"));
    const declare = () => admin.try.post("/tasks", starterDeclaration("crashed", "tone"), keyed("c2"));
    await Promise.all([addKey(), declare()]);
    await app.db.execute`UPDATE keyed_requests SET sealed = NULL, alive_at = now() - interval '1 minute'`;
    expect((await addKey()).error.code).toBe("outcome_unknown");
    expect(await keysNamed("crashed")).toBe(1);
    expect((await declare()).body.version).toBe(1);
  });

  test("knows an upload by the bytes of all its files", async () => {
    const owner = await app.person("owner");
    const send = (rows) => {
      const form = new FormData();
      form.set("mapping", JSON.stringify({ task: "uploaded", property: "tone", input: "q", output: "a" }));
      form.append("file", new Blob(["q,a\n0,0\n"]), "first.csv");
      form.append("file", new Blob([`q,a\n${rows}\n`]), "rows.csv");
      return owner.try.post("/imports", form, keyed("u"));
    };
    const first = await send("1,2");
    expect([first.status, (await send("1,2")).body.id]).toEqual([202, first.body.id]);
    expect((await send("1,3")).error.code).toBe("idempotency_key_reused");
  });
});

test("a fault is told in plain words, with its place", async () => {
  const owner = await app.person("owner");
  await owner.post("/tasks", starterDeclaration("worded", "tone"));
  const { error } = await owner.try.post("/tasks/worded/rubrics", {
    ref: "r".repeat(201),
    criteria: [{ id: "a", text: "  ", required: "yes" }, { text: "b" }],
    scale: { min: 1.5, max: 5, passAt: 3 },
    examples: [{ case: "a", verdict: "good" }],
    colour: 1,
  });
  expect(error.details.map(({ path, message }) => `${placeInWords(path)}: ${message}`)).toEqual([
    "Ref: Must have at most 200 characters",
    "Criteria 1, text: Must not be empty",
    "Criteria 1, required: Must be true or false",
    "Criteria 2, id: Required",
    "Scale, min: Must be a whole number",
    "Examples 1, verdict: Must be one of pass, fail",
    ': There is no field named "colour"',
  ]);
});
