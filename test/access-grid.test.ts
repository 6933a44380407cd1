import { beforeAll, describe, expect, test } from "vitest";
import { routes } from "@/lib/http/routes";
import { KEY_KINDS, ROLES } from "@/lib/schemas/roles";
import { ACCESS } from "./access-grid";
import { aCase, judgeKey } from "./builders";
import { testConsole } from "./console";
import { governedTask } from "./governance";
import { importFile, uploadForm } from "./imports";

const app = testConsole();
const grid = Object.entries(ACCESS).flatMap(([who, addresses]) =>
  addresses.split(/,\s+/).map((address) => [address.replace("…", "/tasks/{task}"), who]),
);
const CALLERS = [...ROLES, ...KEY_KINDS.map((kind) => `key:${kind}`)];
const callerOf = (name, options?) =>
  name.startsWith("key:")
    ? app.key(name.slice(4), { evaluators: [judgeKey()], ...options })
    : app.person(name, options);

/** Calls a route with no body, so that a write which is let in gets no further than its input. */
function call(caller, address, values = {}) {
  const [method, path] = address.split(" ");
  return caller.try[method.toLowerCase()](path.replace(/{(\w+)}/g, (_, name) => values[name] ?? "1"));
}

test("the grid holds every route once", () => {
  expect(grid.map(([address]) => address).sort()).toEqual(routes.map((it) => `${it.method} ${it.path}`).sort());
});

describe("each route lets in these callers and no others", () => {
  const callers = new Map();
  beforeAll(async () => {
    // Limited to one task, so that no call makes the demo.
    for (const name of CALLERS) callers.set(name, await callerOf(name, { tasks: ["mine"] }));
  });

  test.each(grid)("%s: %s", async (address, who) => {
    const admitted = [];
    for (const name of CALLERS) {
      const caller = address === "DELETE /me/sessions" ? await callerOf(name) : callers.get(name);
      const { status, error } = await call(caller, address, { task: "mine" });
      expect(status, name).toBeLessThan(500);
      if (!/^(This needs the role|A key of kind \w+ may not)/.test(error?.message)) admitted.push(name);
      else expect(status).toBe(403);
    }
    expect(admitted.sort()).toEqual((who === "anyone" ? CALLERS : who.split(" ")).toSorted());
    expect((await call(app.caller(), address)).status === 401).toBe(who !== "anyone");
  });
});

describe("someone limited to another task", () => {
  let secret, motion, imported, assignment, mapping;
  const outsiders = new Map();

  beforeAll(async () => {
    secret = await governedTask(app, { judges: ["a", "b"] });
    await secret.label({ passes: 60, fails: 60, verdicts: () => ({ b: "pass" }) });
    motion = (await secret.propose({ kind: "succession", candidate: judgeKey() })).body;
    await secret.monitor();
    mapping = { task: secret.name, id: "id", input: "q", output: "a" };
    imported = await importFile(app, secret.owner, mapping, "id,q,a\nx,q,a\n");
    await secret.owner.post(`${secret.path}/cases`, { cases: [aCase("y")] });
    await secret.owner.post(`${secret.path}/samples`, { properties: ["quality"], size: 2 });
    ({ assignment } = await secret.owner.post("/review/next", {}));
    await (await app.person("admin")).post("/keys", { name: "theirs", kind: "read", tasks: [secret.name] });

    const limit = { tasks: [(await governedTask(app)).name] };
    outsiders.set("a person with every role", await app.person(ROLES, limit));
    for (const kind of KEY_KINDS) outsiders.set(`a ${kind} key`, await callerOf(`key:${kind}`, limit));
  });

  async function expectRefused(ask) {
    for (const [name, outsider] of outsiders) expect([403, 404], name).toContain((await ask(outsider)).status);
  }

  test.each(grid.filter(([address]) => address.includes("{task}")))("is refused %s", (address) =>
    expectRefused((outsider) => call(outsider, address, { task: secret.name, id: "x" })),
  );

  test("is refused its motions, imports and assignments, and cannot write to it by naming it in a body", async () => {
    const vote = { decision: "approve", evidenceSha256: motion.evidenceSha256, reason: "Why not" };
    const labels = [{ property: "quality", verdict: "pass" }];
    for (const [method, path, body] of [
      ["get", `/motions/${motion.id}`],
      ["get", `/motions/${motion.id}/evidence`],
      ["post", `/motions/${motion.id}/votes`, vote],
      ["post", `/motions/${motion.id}/withdrawal`, { reason: "Why not" }],
      ["get", `/imports/${imported.id}`],
      ["post", "/imports", uploadForm(mapping, "id,q,a\nz,q,a\n")],
      ["post", "/tasks", { ...secret.declaration, version: 2 }],
      ["post", "/review/next", { task: secret.name }],
      ["get", `/review/${assignment}`],
      ["post", `/review/${assignment}/label`, { labels }],
      ["post", "/keys", { name: "wider", kind: "read", tasks: [secret.name] }],
      ["post", "/invitations", { email: "wider@example.com", roles: ["owner"] }],
    ])
      await expectRefused((outsider) => outsider.try[method](path, body));
  });

  test("finds it in no list", async () => {
    const naming = async (caller) => {
      const found = [];
      for (const [address] of grid.filter(([it]) => it.startsWith("GET") && !it.includes("{")))
        if ((await call(caller, address)).text.includes(secret.name)) found.push(address);
      return found;
    };
    expect(await naming(await app.person(ROLES))).toEqual(
      expect.arrayContaining(
        ["tasks", "home", "alerts", "motions", "imports", "ledger", "keys", "metrics"].map((it) => `GET /${it}`),
      ),
    );
    for (const [name, outsider] of outsiders) expect(await naming(outsider), name).toEqual([]);
  });
});
