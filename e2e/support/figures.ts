import { expect } from "@playwright/test";

/** Each link to a list of cases on the open page, whose charts it turns into their tables. */
export async function figureLinks(page) {
  const read = () =>
    page
      .locator('main a[href*="/cases?"]')
      .evaluateAll((links) => links.map(({ href, textContent }) => ({ href, text: textContent.trim() })));
  const drawn = await read();
  await page.getByRole("button", { name: "Table", exact: true }).evaluateAll((all) => all.forEach((it) => it.click()));
  await expect(page.getByRole("button", { name: "Table", exact: true })).toHaveCount(0);
  return [...drawn, ...(await read())].map((link) => ({ ...link, page: page.url() }));
}

/** The links that open another number of cases than they count, or than they show where they show a count. */
export async function wrongFigures(api, links) {
  const [counts, wrong] = [new Map(), new Set()];
  for (const { href, text, page } of links) {
    const { pathname, searchParams } = new URL(href);
    const shown = /^([\d,]+)( [a-z“]|$)/.exec(text)?.[1].replaceAll(",", "");
    const claims = [searchParams.get("figure"), shown].filter((it) => it != null).map(Number);
    searchParams.delete("figure");
    const path = `${pathname.replace(/cases$/, "case-count")}?${searchParams}`;
    if (!counts.has(path)) counts.set(path, (await api.get(path)).count);
    if (claims.some((it) => it !== counts.get(path)) || (!claims.length && text.includes("%")))
      wrong.add(`“${text}” on ${page} opens ${counts.get(path)} cases: ${href}`);
  }
  return [...wrong];
}
