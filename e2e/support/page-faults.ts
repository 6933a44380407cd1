import AxeBuilder from "@axe-core/playwright";
import { expect, WCAG } from ".";

/** In this order each step changes one thing, and the first and the third cover both widths and both themes. */
const VIEWS = [
  { width: 1440, colorScheme: "light" },
  { width: 1440, colorScheme: "dark" },
  { width: 390, colorScheme: "dark" },
  { width: 390, colorScheme: "light" },
] as const;

/**
 * Axe takes most of the time, and its check of contrast most of that. Markup may change with the width, and colours with
 * the theme, so a route's first page is checked in full at each width and in each theme. Its other pages differ only in
 * their data, and take the views in turn: the first two of them complete the four views, and the rest skip contrast.
 */
const axePlan = (nth) => ({ views: nth === 0 ? [0, 2] : [[3], [1], [2], [0]][(nth - 1) % 4], withContrast: nth <= 2 });

/** Runs in the page. */
function readFaults() {
  const faults = [];
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`the page scrolls sideways by ${scrollWidth - clientWidth}px`);
  for (const table of document.querySelectorAll("table")) {
    const name = table.ariaLabel ?? table.textContent.slice(0, 40);
    for (let box: Element = table; box !== document.body; box = box.parentElement) {
      const over = box.scrollWidth - box.clientWidth;
      const clips = getComputedStyle(box).overflowX !== "visible" && !box.closest(".sr-only");
      if (over > 1 && clips) faults.push(`the table “${name}” is ${over}px wider than its box`);
    }
  }
  // A key may stand as code, for a program to use, but not even so in a heading or an alert.
  const texts = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { textContent: text, parentElement: holder } = texts.currentNode;
    const isCode = holder.closest("code, pre, textarea, script") && !holder.closest("h1, h2, h3, h4, [role=alert]");
    if (!isCode && /\S:(llm_judge|classifier|deterministic|human):\S/.test(text))
      faults.push(`an evaluator's key shows in <${holder.localName}>: ${text.slice(0, 160)}`);
    const isBroken =
      /\b(NaN|undefined)\b|Something went wrong|\[object Object\]|^Not found$|^There is no page here|^You do not have access/;
    if (!isCode && !location.pathname.startsWith("/manual/") && isBroken.test(text))
      faults.push(`it says: ${text.slice(0, 160)}`);
  }
  return faults;
}

async function axeFaults(page, withContrast) {
  // The pages have no frames, so axe needs no second tab in which to gather its results.
  const axe = new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .withTags(WCAG);
  const { violations } = await (withContrast ? axe : axe.disableRules("color-contrast")).analyze();
  return violations.map(({ id, nodes }) => `axe ${id}, ${nodes.length} times, as in ${nodes[0].html.slice(0, 200)}`);
}

const twoFrames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function show(page, { width, colorScheme }) {
  await page.setViewportSize({ width, height: 900 });
  await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
}

/** Waits until the page has its heading and has drawn all that it asked the API for. Some pages poll, so the network may never rest. */
async function open(page, path) {
  const pending = new Set();
  let asked = 0;
  const begin = (request) => request.url().includes("/api/v1/") && (pending.add(request), asked++);
  const end = (request) => pending.delete(request);
  await page.goto(path, { waitUntil: "commit" });
  page.on("request", begin).on("requestfinished", end).on("requestfailed", end);
  const isDrawn = async () => {
    if (pending.size) return false;
    const before = asked;
    await page.evaluate(() => new Promise((done) => requestIdleCallback(done, { timeout: 2_000 })));
    await twoFrames(page);
    const isLoading = await page.evaluate(
      () => !document.querySelector("h1") || !!document.querySelector("[role=status][aria-label=Loading]"),
    );
    return !isLoading && asked === before;
  };
  try {
    await page.waitForLoadState();
    await expect.poll(isDrawn, { message: "It never finishes loading", intervals: [100], timeout: 60_000 }).toBe(true);
  } finally {
    page.off("request", begin).off("requestfinished", end).off("requestfailed", end);
  }
}

/** Opens a page once, and lists what is wrong with it in each view. It is the `nth` of its route, from 0. */
export async function pageFaults(page, { path, nth }) {
  const [plan, seenIn] = [axePlan(nth), new Map()];
  await show(page, VIEWS[0]);
  await open(page, path);
  for (const [at, view] of VIEWS.entries()) {
    await show(page, view);
    await twoFrames(page);
    const look = async () => [
      ...(await page.evaluate(readFaults)),
      ...(plan.views.includes(at) ? await axeFaults(page, plan.withContrast) : []),
    ];
    // A chart follows a new width a moment late, so a fault counts only if a second look finds it too.
    const faults = (await look()).length ? await look() : [];
    for (const fault of new Set(faults))
      seenIn.set(fault, [...(seenIn.get(fault) ?? []), `${view.width} ${view.colorScheme}`]);
  }
  return [...seenIn].map(
    ([fault, views]) => `${path} (${views.length < VIEWS.length ? views.join(", ") : "always"}): ${fault}`,
  );
}
