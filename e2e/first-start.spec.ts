import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { signIn } from "../test/http";
import { freePort, startServer } from "../test/server";
import { expect, expectAccessible, test } from "./support";

// These need a console with no one in it and a provider in its settings, so they share one of their own, in order.
test.describe.configure({ mode: "serial" });

const operator = { email: "operator@example.com", password: "a long enough password" };
let server, identityServer;

/** A real OIDC provider. Its sign-in page takes the account from a cookie, and verifies all but "unverified". */
async function startProvider(consoleUrl) {
  identityServer = createServer().listen(0, "127.0.0.1");
  await once(identityServer, "listening");
  const issuer = `http://127.0.0.1:${identityServer.address().port}`;
  const provider = new Provider(issuer, {
    clients: [
      { client_id: "console", client_secret: "secret", redirect_uris: [`${consoleUrl}/api/auth/callback/oidc`] },
    ],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, name: `SSO ${sub}`, email: `${sub}@example.com`, email_verified: sub !== "unverified" }),
    }),
  });
  const answer = provider.callback();
  identityServer.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return answer(request, response);
    const accountId = /account=(\w+)/.exec(request.headers.cookie)[1];
    const grant = new provider.Grant({ accountId, clientId: "console" });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  return issuer;
}

test.beforeAll(async () => {
  const port = String(await freePort());
  server = await startServer({
    PORT: port,
    TOUCHSTONE_ADMIN_EMAIL: "",
    TOUCHSTONE_ADMIN_PASSWORD: "",
    TOUCHSTONE_OIDC_ISSUER: await startProvider(`http://127.0.0.1:${port}`),
    TOUCHSTONE_OIDC_CLIENT_ID: "console",
    TOUCHSTONE_OIDC_CLIENT_SECRET: "secret",
    TOUCHSTONE_OIDC_NAME: "Example ID",
  });
});

test.afterAll(async () => {
  identityServer.close();
  await server?.stop();
});

test("the link on the terminal makes the first account, once", async ({ page }) => {
  await page.goto(`${server.url}/account`);
  await expect(page.getByText("Open the set-up link")).toBeVisible();

  const [link] = /http\S+set-up\S+/.exec(server.output());
  await page.goto(`${link}x`);
  await expect(page.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
  await page.goto(link);
  await page.getByLabel("Your name").fill("Operator");
  await page.getByLabel("Email").fill(operator.email);
  await page.getByLabel("Password").fill(operator.password);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Create account" }).click();
  await expect(page.getByRole("link", { name: "Settings" })).toBeVisible();

  await page.goto(link);
  await expect(page.getByRole("heading", { name: "Already set up" })).toBeVisible();
});

async function arrive(page, account) {
  await page.context().addCookies([{ name: "account", value: account, url: server.url }]);
  await page.goto(`${server.url}/sign-in?next=/account`);
  await page.getByRole("button", { name: "Continue with Example ID" }).click();
}

async function invite(account) {
  const admin = await signIn(server.url, operator);
  await admin.post("/invitations", { email: `${account}@example.com`, roles: ["governor"] });
}

test("single sign-on admits a verified, invited address with the roles of its invitation", async ({ page }) => {
  await invite("governor");
  await arrive(page, "governor");
  await expect(page.getByText("You use single sign-on")).toBeVisible();
  const me = await page.request.get(`${server.url}/api/v1/me`);
  expect(await me.json()).toMatchObject({ name: "SSO governor", email: "governor@example.com", roles: ["governor"] });
});

for (const [account, told, cause] of [
  ["uninvited", "has not been invited here", "not_invited"],
  ["unverified", "address is not verified", "email_unverified"],
]) {
  test(`single sign-on refuses an ${account} address`, async ({ page }) => {
    if (account !== "uninvited") await invite(account);
    await arrive(page, account);
    await expect(page.getByText(told)).toBeVisible();
    expect(server.output()).toContain(`"cause":"${cause}"`);
    expect((await page.request.get(`${server.url}/api/v1/me`)).status()).toBe(401);
  });
}
