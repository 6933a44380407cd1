import { expect } from "@playwright/test";

/** Each link to a list of cases on the page, with the charts turned into their tables. */
export async function figureLinks(page, url) {
  await page.goto(url);
  await page.waitForLoadState("networkidle");
  await expect(page.getByRole("status", { name: "Loading" }), url).toHaveCount(0);
  const read = () =>
    page
      .locator('main a[href*="/cases?"]')
      .evaluateAll((links) => links.map(({ href, textContent }) => ({ href, text: textContent.trim() })));
  const drawn = await read();
  await page.getByRole("button", { name: "Table", exact: true }).evaluateAll((all) => all.forEach((it) => it.click()));
  await expect(page.getByRole("button", { name: "Table", exact: true })).toHaveCount(0);
  return [...drawn, ...(await read())].map((link) => ({ ...link, page: url }));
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

/** Each task's own pages, each judge's, and each judge beside the next of its property. */
export async function pagesWithFigures(api) {
  const pages = [];
  for (const { task } of (await api.get("/overview")).tasks) {
    const path = `/tasks/${task}`;
    const { evaluators } = await api.get(`${path}/calibration`);
    const { rubrics } = await api.get(`${path}/rubrics`);
    const byCriterion = rubrics.filter((it) => it.labelCriteria);
    pages.push(path, `${path}/agreement`, ...byCriterion.map(({ ref }) => `${path}/evaluators/rubrics/${ref}`));
    for (const [at, { key, property }] of evaluators.entries()) {
      const rival = evaluators.slice(at + 1).find((it) => it.property === property);
      pages.push(`${path}/judges/${key}`, `${path}/drift?evaluator=${key}`);
      pages.push(`${path}/compare?a=${key}${rival ? `&b=${rival.key}` : ""}`);
    }
  }
  return pages;
}
