import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { addPerson, type Caller, signIn } from "../../test/http";

export { expect };
export { ADMIN, type Caller, unique, withKey } from "../../test/http";

const serverUrl = () => (process.env.E2E_URL ?? process.env.E2E_SERVER)!;

type Person = Awaited<ReturnType<typeof addPerson>> & { page: Page };
type Fixtures = {
  /** Makes a new person with these roles, signed in both to a browser of their own and to the API. */
  person(roles: string[], options?: { tasks?: string[]; name?: string }): Promise<Person>;
};

/** Tests share a server, so each makes its own people, and tasks with `unique` names. An error in a page fails it. */
export const test = base.extend<Fixtures, { admin: Caller }>({
  baseURL: ({}, provide) => provide(serverUrl()),
  admin: [async ({}, provide) => provide(await signIn(serverUrl())), { scope: "worker", timeout: 240_000 }],
  async person({ admin, browser }, provide) {
    const pages: Page[] = [];
    const errors: Error[] = [];
    await provide(async (roles, options) => {
      const person = await addPerson(admin, roles, options);
      const page = await (await browser.newContext({ baseURL: admin.url })).newPage();
      const [name, value] = person.api.credentials.cookie.split("=");
      await page.context().addCookies([{ name, value, url: admin.url }]);
      pages.push(page.on("pageerror", (error) => errors.push(error)));
      return { ...person, page };
    });
    await Promise.all(pages.map((page) => page.context().close()));
    expect(errors).toEqual([]);
  },
});

/** Fails on any breach of WCAG 2.1 AA that axe finds and that lasts: a title arrives late, and a dialog fades in. */
export async function expectAccessible(page: Page) {
  const breaches = async () => {
    const axe = new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]);
    const { violations } = await axe.analyze();
    return violations.map(({ id, help, nodes }) => ({ id, help, at: nodes.map(({ html }) => html) }));
  };
  await expect.poll(breaches, { timeout: 60_000 }).toEqual([]);
}
