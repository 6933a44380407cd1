import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Browser } from "@playwright/test";
import { findChromium } from "@/scripts/chromium.mjs";
import { shareSession } from "@/test/browser";
import { addPerson, unique, type Caller } from "@/test/http";
import { kindsOfCase } from "@/test/kinds-of-case";
import { declareSimulatedTask, PROPERTY, truthOf } from "@/test/simulated";
import { percentile, type Measurement, type Scenario } from "../scenario";

const PRESSES = 40;
/** Far quicker than anyone reads a case. */
const PAUSE_MS = 400;

/** One reviewer in Chromium. The page itself times each key press, up to the frame that shows the following case. */
export const nextCase: Scenario = {
  name: "next-case",
  async run(bench) {
    const { admin } = bench;
    const { task, path } = await bench.labelled();
    await admin.post(`${path}/samples`, { properties: [PROPERTY], size: 2 * PRESSES });
    const reviewer = (await addPerson(admin, ["reviewer"], { name: "Simulated reviewer" })).api;
    const tasks = { "Next case on screen": task, "Next case on screen, of 200 KB": await longDocuments(admin) };
    const browser = await chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-background-networking"],
    });
    try {
      const measured: Measurement[] = [];
      for (const [what, name] of Object.entries(tasks)) {
        const times = await pressKeys(browser, reviewer, name);
        measured.push(
          { what: `${what}, median`, value: percentile(times, 0.5), unit: "ms", atMost: 50 },
          { what: `${what}, p95`, value: percentile(times, 0.95), unit: "ms", atMost: 50 },
        );
      }
      return measured;
    } finally {
      await browser.close();
    }
  },
};

async function longDocuments(admin: Caller) {
  const task = unique("documents");
  await declareSimulatedTask(admin, task);
  const cases = Array.from({ length: PRESSES + 1 }, (_, n) => ({ id: `case-${n}`, ...kindsOfCase(admin.url).long }));
  await admin.post(`/tasks/${task}/cases`, { cases });
  await admin.post(`/tasks/${task}/samples`, { properties: [PROPERTY], size: cases.length });
  return task;
}

async function pressKeys(browser: Browser, reviewer: Caller, task: string) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  await shareSession(page, reviewer);
  await page.goto(`${reviewer.url}/review/label?task=${task}`);
  const times: number[] = [];
  while (times.length < PRESSES) {
    const shown = (await page.getByRole("article").getAttribute("aria-label"))!;
    const stopwatch = await page.evaluateHandle(timeNextCase, shown);
    await sleep(PAUSE_MS);
    await page.keyboard.press(truthOf(Number(shown.replace(/\D/g, ""))) === "pass" ? "p" : "f");
    times.push(await stopwatch.evaluate(({ elapsed }) => elapsed));
  }
  await page.getByRole("status").getByText("Previous case saved").waitFor();
  await page.close();
  return times;
}

/** Runs in the page. A timer set in an animation frame fires once that frame has been laid out and painted. */
function timeNextCase(shown: string) {
  const elapsed = new Promise<number>((resolve, reject) => {
    setTimeout(() => reject(new Error(`No case came after ${shown}.`)), 30_000);
    let pressedAt = NaN;
    addEventListener("keydown", (event) => (pressedAt = event.timeStamp), { capture: true, once: true });
    new MutationObserver((_, observer) => {
      if ((document.querySelector("article")?.ariaLabel ?? shown) === shown) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressedAt)));
    }).observe(document.body, { childList: true, subtree: true });
  });
  return { elapsed };
}
