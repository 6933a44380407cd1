import { chromium, type Page } from "@playwright/test";
import { findChromium } from "@/scripts/chromium.mjs";
import { shareSession } from "@/test/browser";
import type { Caller } from "@/test/http";
import { latency } from "./scenario";

const RUNS = 3;

/** Lends a page of 1440 by 900, signed in as the caller. */
export async function withPage<Result>(caller: Caller, visit: (page: Page) => Promise<Result>) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, baseURL: caller.url });
    await shareSession(page, caller);
    return await visit(page);
  } finally {
    await browser.close();
  }
}

/** The median time from opening an address until `last` is on the page and a frame has been painted, in milliseconds. */
export async function timeToDraw(page: Page, address: string, last: string) {
  const draw = async () => {
    await page.goto(address, { waitUntil: "commit" });
    await page.waitForFunction((selector) => document.querySelector(selector), last);
    await page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))");
  };
  // The first visit fills the browser's cache.
  await draw();
  return (await latency(draw, RUNS)).median;
}
