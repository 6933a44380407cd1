import { describe, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { prepareFirstAdmin } from "./set-up";

const password = "correct horse battery";
const tokenOf = (url) => new URL(url).searchParams.get("token");
const eventsAbout = async (app, email) =>
  (await app.db.orm.ledgerEntry.findMany({ where: { body: { contains: email } }, orderBy: { seq: "asc" } })).map(
    ({ type }) => type,
  );

describe("the first admin", () => {
  describe("by link", () => {
    const app = testConsole();
    const account = { email: " First@Example.com ", name: "Operator", password };

    test("needs the printed token, in time, and only one of two racers wins", async () => {
      const anyone = app.caller();
      const expired = tokenOf(await prepareFirstAdmin(app.context(), {}));
      app.advance(2);
      const token = tokenOf(await prepareFirstAdmin(app.context(), {}));
      expect(await anyone.get("/sign-in-options")).toEqual({ setUp: false, sso: null });
      for (const wrong of ["guess", expired]) {
        expect((await anyone.try.post("/set-up", { ...account, token: wrong })).status).toBe(404);
      }

      const answers = await Promise.all([1, 2].map(() => anyone.try.post("/set-up", { ...account, token })));
      expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
      expect(await app.db.orm.user.findMany()).toMatchObject([
        { email: "first@example.com", roles: ["reviewer", "owner", "governor", "auditor", "admin"] },
      ]);
      expect((await anyone.try.post("/set-up", { ...account, token })).error.code).toBe("already_set_up");
      expect(await prepareFirstAdmin(app.context(), {})).toBeNull();
    });
  });

  describe("from the settings", () => {
    const app = testConsole();

    test("is made once, and a weak password names its setting", async () => {
      const start = (adminEmail, adminPassword) => prepareFirstAdmin(app.context(), { adminEmail, adminPassword });
      await expect(start("admin@example.com", "short")).rejects.toThrow(/TOUCHSTONE_ADMIN_PASSWORD.*at least 8/);
      expect(await start("admin@example.com", password)).toBeNull();
      await start("other@example.com", password);
      expect(await app.db.orm.user.findMany()).toMatchObject([{ email: "admin@example.com" }]);
    });
  });
});

describe("invitations", () => {
  const app = testConsole();
  const accept = (token) => app.caller().try.post("/invitations/accept", { token, name: "Newcomer", password });

  test("give their roles and tasks once, and no secret is stored or put in the ledger", async () => {
    const admin = await app.person("admin");
    const email = "once@example.com";
    const { token, url } = await admin.post("/invitations", {
      email,
      roles: ["owner", "reviewer", "owner"],
      tasks: ["a"],
    });
    expect(tokenOf(url)).toBe(token);
    expect(JSON.stringify(await app.db.orm.invitation.findMany())).not.toContain(token);

    const answers = await Promise.all([accept(token), accept(token)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 404]);
    const user = await app.db.orm.user.findUnique({ where: { email } });
    expect(user).toMatchObject({ roles: ["reviewer", "owner"], tasks: ["a"], invitedById: admin.id });
    expect(user.passwordHash).toMatch(/^\$argon2id\$/);
    expect(await eventsAbout(app, email)).toEqual(["person.invited", "person.joined"]);
    expect([...(await eventsAbout(app, token)), ...(await eventsAbout(app, password))]).toEqual([]);
    expect((await admin.try.post("/invitations", { email, roles: ["admin"] })).error.code).toBe("already_member");
  });

  test.each([
    ["expired", () => app.advance(7)],
    ["revoked", (admin, { id }) => admin.delete(`/invitations/${id}`)],
    ["replaced", (admin, _, email) => admin.post("/invitations", { email, roles: ["auditor"] })],
    ["orphaned", async (admin) => (await app.person("admin")).patch(`/people/${admin.id}`, { roles: ["auditor"] })],
  ])("stop working once %s", async (how, spoil) => {
    const [admin, email] = [await app.person("admin"), `${how}@example.com`];
    const invitation = await admin.post("/invitations", { email, roles: ["reviewer"] });
    await spoil(admin, invitation, email);
    expect((await accept(invitation.token)).status).toBe(404);
  });

  test.each([
    [{ email: "nobody" }, "/email"],
    [{ roles: [] }, "/roles"],
    [{ roles: ["king"] }, "/roles/0"],
    [{ tasks: [] }, "/tasks"],
    [{ task: ["a"] }, ""],
  ])("refuse %j", async (fault, path) => {
    const admin = await app.person("admin");
    const { status, error } = await admin.try.post("/invitations", {
      email: "x@example.com",
      roles: ["owner"],
      ...fault,
    });
    expect([status, error.details[0].path]).toEqual([422, path]);
  });

  test("bring a removed person back as the same person, without their old session", async () => {
    const [admin, leaver] = [await app.person("admin"), await app.person("owner")];
    await admin.delete(`/people/${leaver.id}`);
    const { token } = await admin.post("/invitations", { email: leaver.email, roles: ["auditor"] });
    expect((await accept(token)).body).toMatchObject({ id: leaver.id, roles: ["auditor"] });
    expect((await leaver.try.get("/me")).status).toBe(401);
  });
});

describe("access", () => {
  const app = testConsole();

  test("of two admins who remove each other at once, one stays, and cannot leave or be limited", async () => {
    const admins = [await app.person("admin"), await app.person("admin")];
    await Promise.all(admins.map((admin, index) => admin.try.delete(`/people/${admins[1 - index].id}`)));
    const left = await app.db.orm.user.findMany({ where: { removedAt: null } });
    expect(left).toHaveLength(1);

    const last = admins.find(({ id }) => id === left[0].id);
    expect((await last.try.delete(`/people/${last.id}`)).error.code).toBe("last_admin");
    for (const change of [{ roles: ["owner"] }, { tasks: ["a"] }]) {
      expect((await last.try.patch(`/people/${last.id}`, change)).error.code).toBe("last_admin");
    }
  });

  test("a change or a removal holds from the next request", async () => {
    const [admin, person] = [await app.person("admin"), await app.person("auditor")];
    expect((await person.try.get("/tasks")).status).toBe(200);
    await admin.patch(`/people/${person.id}`, { roles: ["reviewer"] });
    expect((await person.try.get("/tasks")).status).toBe(403);
    expect((await person.get("/me")).permissions).toEqual(["self", "review.label"]);
    await admin.delete(`/people/${person.id}`);
    expect((await person.try.get("/me")).status).toBe(401);
    expect(await eventsAbout(app, person.email)).toEqual(["person.changed", "person.removed"]);
  });

  test("a limited admin sees, changes and grants nothing beyond their tasks", async () => {
    const limited = await app.person("admin", { tasks: ["a", "b"] });
    const inside = await app.person("owner", { tasks: ["a"] });
    const outside = [await app.person("owner"), await app.person("owner", { tasks: ["a", "c"] })];

    expect((await limited.get("/people")).people.map(({ id }) => id).sort()).toEqual([limited.id, inside.id].sort());
    for (const tasks of [null, ["a", "c"]]) {
      expect((await limited.try.post("/invitations", { email: "x@example.com", roles: ["owner"], tasks })).status).toBe(
        403,
      );
      expect((await limited.try.post("/keys", { name: "k", kind: "read", tasks })).status).toBe(403);
      expect((await limited.try.patch(`/people/${limited.id}`, { tasks })).status).toBe(403);
    }
    for (const { id } of outside) {
      expect((await limited.try.patch(`/people/${id}`, { tasks: ["a"] })).status).toBe(404);
      expect((await limited.try.post(`/people/${id}/password-reset`)).status).toBe(404);
      expect((await limited.try.delete(`/people/${id}`)).status).toBe(404);
    }
    expect((await limited.patch(`/people/${inside.id}`, { tasks: ["b"] })).tasks).toEqual(["b"]);
  });

  test("the list pages through everyone once", async () => {
    const admin = await app.person("admin");
    const seen = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await admin.get(`/people?limit=2&cursor=${cursor}`);
      seen.push(...page.people);
      cursor = page.nextCursor;
    }
    expect(seen.length).toBeGreaterThan(2);
    expect(seen).toEqual((await admin.get("/people")).people);
  });
});
