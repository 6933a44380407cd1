import { expect } from ".";

/** The id of the case on screen, once it has been there long enough to take an answer. */
export async function readCase(page) {
  const ready = page.getByRole("article").and(page.locator("[data-ready=true]"));
  return (await ready.getAttribute("aria-label")).replace("Case ", "");
}

/** Types these keys at the case on screen, waits for it to leave, and returns its id. */
export async function answer(page, keys) {
  const id = await readCase(page);
  await page.keyboard.type(keys);
  await expect(page.getByRole("article", { name: `Case ${id}`, exact: true })).toHaveCount(0);
  return id;
}
