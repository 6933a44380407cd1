import { readFileSync } from "node:fs";
import { consoleHref, CONTENTS, readContents } from "../lib/common/manual";
import { expect, expectAccessible, test } from "./support";

test("a reviewer opens the manual from their screen, and reads it on a desk and on a phone", async ({ person }) => {
  const { page } = await person(["reviewer"]);
  const heading = (name) => page.getByRole("heading", { name, exact: true });
  const contents = page.getByRole("navigation", { name: "Contents of the manual" });

  await page.goto("/account");
  await page.getByRole("link", { name: "Manual", exact: true }).click();
  await expect(page).toHaveURL("/manual/people#passwords");
  await expect(heading("Passwords")).toBeInViewport();

  await contents.getByRole("link", { name: "Build a judge" }).click();
  await expect(heading("Build a judge")).toBeInViewport();
  await expect(page).toHaveTitle("Build a judge · Touchstone");
  await expect(page.getByRole("article")).not.toContainText("step:");
  const picture = page.getByRole("img", { name: /^The workbench/ });
  await picture.scrollIntoViewIfNeeded();
  await expect(picture).toHaveJSProperty("naturalWidth", 1440);
  await page.getByRole("article").getByRole("link", { name: "The workbench", exact: true }).click();
  await expect(heading("The workbench")).toBeInViewport();
  await page.reload();
  await expect(heading("The workbench")).toBeInViewport();

  await page.goto("/manual/no-such-page");
  await page.getByRole("link", { name: "See the contents" }).click();
  await expect(heading("The Touchstone manual")).toBeVisible();

  await page.setViewportSize({ width: 390, height: 800 });
  for (const { title, href } of readContents(readFileSync(CONTENTS, "utf8")).flatMap(({ pages }) => pages)) {
    await page.getByRole("article").getByRole("listitem").getByRole("link", { name: title, exact: true }).click();
    await expect(page).toHaveURL(consoleHref(CONTENTS, href));
    await expect(page.getByRole("article").getByRole("heading", { level: 1 })).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), title).toBe(390);
    await page.getByRole("link", { name: "Contents", exact: true }).click();
  }

  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("/manual/guides/hand-over");
  await expect(heading("Hand over and gain autonomy")).toBeVisible();
  await expectAccessible(page);
});
