import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { shareSession } from "../../test/browser";
import { addPerson, type Caller, signIn } from "../../test/http";
import { finishImport, startImport } from "../../test/simulated";

export { expect };
export { unique, withKey } from "../../test/http";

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
      await shareSession(page, person.api);
      pages.push(page.on("pageerror", (error) => errors.push(error)));
      return { ...person, page };
    });
    await Promise.all(pages.map((page) => page.context().close()));
    expect(errors).toEqual([]);
  },
});

/** Imports the text of a table through the API, and waits until it is stored. */
export async function importTable(api: Caller, mapping: object, text: string) {
  await finishImport(api, await startImport(api, { mapping, file: new Blob([text]) }));
}

export const WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];

/** Fails on any breach of WCAG 2.1 AA that axe finds and that lasts: a title arrives late, and a dialog fades in. */
export async function expectAccessible(page: Page) {
  const breaches = async () => {
    const axe = new AxeBuilder({ page }).withTags(WCAG);
    const { violations } = await axe.analyze();
    return violations.map(({ id, help, nodes }) => ({ id, help, at: nodes.map(({ html }) => html) }));
  };
  await expect.poll(breaches, { timeout: 60_000 }).toEqual([]);
}
