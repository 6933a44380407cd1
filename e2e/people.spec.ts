import { expect, expectAccessible, test, unique, withKey } from "./support";

async function signIn(page, { email, password }) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

const accountMenu = (page) => page.getByRole("button", { name: "Account menu" });
const shownOnce = (page, name) => page.getByRole("group", { name }).innerText();

test("signing in returns to the page that was asked for, and signing out ends the session", async ({
  page,
  person,
}) => {
  const account = await person(["auditor"]);
  await page.goto("/account");
  await expect(page).toHaveURL("/sign-in?next=%2Faccount");
  await signIn(page, { ...account, password: "not the password" });
  await expect(page.getByText("do not match an account")).toBeVisible();
  await expectAccessible(page);

  await signIn(page, account);
  await expect(page.getByRole("heading", { name: "Account" })).toBeVisible();
  await expectAccessible(page);
  await accountMenu(page).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/sign-in");
  expect((await page.request.get("/api/v1/me")).status()).toBe(401);
});

test("a stranger's guesses do not lock a person out of their own browser", async ({
  page,
  browser,
  baseURL,
  person,
}) => {
  const account = await person(["auditor"]);
  await page.goto("/sign-in?next=/account");
  await signIn(page, account);
  await expect(accountMenu(page)).toBeVisible();

  const stranger = await browser.newPage({ baseURL });
  await stranger.goto("/sign-in");
  for (let guess = 0; guess < 10; guess++) {
    const answered = stranger.waitForResponse("**/callback/credentials");
    await signIn(stranger, { ...account, password: `guess ${guess}` });
    await answered;
  }
  await signIn(stranger, account);
  await expect(stranger.getByText("Too many attempts")).toBeVisible();
  await stranger.close();

  await page.goto("/sign-in?next=/account");
  await signIn(page, account);
  await expect(accountMenu(page)).toBeVisible();
});

test("an invited reviewer joins, lands on what waits for them, and is out as soon as removed", async ({
  page,
  person,
}) => {
  const { page: admin } = await person(["admin"]);
  const email = `${unique("a_reviewer")}@example.com`;
  await admin.goto("/settings");
  await admin.getByRole("button", { name: "Invite" }).click();
  await admin.getByLabel("Email").fill(email);
  await expectAccessible(admin);
  await admin.getByRole("button", { name: "Create invitation" }).click();

  const invitation = await shownOnce(admin, "Invitation link");
  await page.goto(invitation);
  await page.getByLabel("Your name").fill("<b>Reviewer</b>");
  await page.getByLabel("Password").fill("a long enough password");
  await page.getByRole("button", { name: "Join" }).click();
  await expect(page).toHaveURL("/");
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link")).toHaveText(["Home", "Review"]);

  await admin.reload();
  await expect(admin.getByRole("row", { name: email })).toContainText("<b>Reviewer</b>");
  await expectAccessible(admin);
  await admin.getByRole("button", { name: `Actions for ${email}` }).click();
  await admin.getByRole("menuitem", { name: "Remove" }).click();
  await admin.getByRole("button", { name: "Remove" }).click();
  await expect(admin.getByText("Removed <b>Reviewer</b>")).toBeVisible();
  await page.goto("/account");
  await expect(page).toHaveURL(/sign-in/);

  await page.goto(invitation);
  await expect(page.getByRole("heading", { name: "This invitation no longer works" })).toBeVisible();
  await page.goto("/join");
  await expect(page.getByRole("heading", { name: "This invitation is incomplete" })).toBeVisible();
});

test("changing a password keeps this session and ends the others, and a reset link sets another", async ({
  admin,
  person,
}) => {
  const { page, api, password } = await person(["auditor"]);
  const { id } = await api.get("/me");
  await page.goto("/account");
  await page.getByLabel("Current password").fill(password);
  await page.getByLabel("New password").fill("a second password");
  await page.getByRole("button", { name: "Change password" }).click();
  await expect(page.getByText("Password changed")).toBeVisible();
  expect((await page.request.get("/api/v1/me")).status()).toBe(200);
  expect((await api.send("GET", "/me")).status).toBe(401);

  const { url } = await admin.post(`/people/${id}/password-reset`);
  await page.goto(url);
  await page.getByLabel("New password").fill("a third password");
  await page.getByRole("button", { name: "Set password" }).click();
  await expect(accountMenu(page)).toBeVisible();
  await page.goto(url);
  await expect(page.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
});

test("a key is shown once and works until it is revoked", async ({ person, baseURL }) => {
  const { page } = await person(["admin"]);
  const name = unique("dashboards");
  await page.goto("/settings/keys");
  await page.getByRole("button", { name: "New key" }).click();
  await page.getByLabel("Name").fill(name);
  await expect(page.getByRole("radio", { name: /^Import/ })).toBeDisabled();
  await page.getByRole("radio", { name: /^Read/ }).check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Create key" }).click();
  const key = await shownOnce(page, "API key");
  const status = async () => (await withKey(baseURL, key).send("GET", "/tasks")).status;
  expect(await status()).toBe(200);

  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByText(key)).toHaveCount(0);
  await page.getByRole("row", { name }).getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("row", { name })).toContainText("Revoked");
  expect(await status()).toBe(401);
});
