import { chromium } from "@playwright/test";
import { PICTURE_SIZE } from "@/lib/common/manual";
import { CHAT, REPLIES } from "@/lib/rules/demo-tasks";
import type { RunnableView } from "@/lib/schemas/runnable";
import { findChromium } from "@/scripts/chromium.mjs";
import { shareSession } from "@/test/browser";
import type { Caller } from "@/test/http";
import { BUILT } from "./steps";

type Picture = {
  address: (api: Caller) => string | Promise<string>;
  /** Words that the page must show, so that no picture is of an error or an empty page. */
  shows: RegExp;
  /** A heading to scroll to. */
  from?: RegExp;
};

async function evaluatorPage(api: Caller, task: string, version: string) {
  const { runnables }: { runnables: RunnableView[] } = await api.get(`${task}/runnables`);
  return `${task}/evaluators/${runnables.find(({ identity }) => identity.version === version)!.id}`;
}

const PICTURES: Record<string, Picture> = {
  judges: { address: () => `/tasks/${REPLIES}`, shows: /Meets the bar/ },
  measure: { address: () => "/tasks/support/judges/quality:llm_judge:judge_v1", shows: /billing/ },
  workbench: { address: (api) => evaluatorPage(api, BUILT, "v1"), shows: /polite and helpful/, from: /Workbench/ },
  cascade: {
    address: (api) => evaluatorPage(api, `/tasks/${CHAT}`, "cascade-1"),
    shows: /cases itself/,
    from: /cases itself/,
  },
  motion: {
    address: async (api) => `/motions/${(await api.get(`/motions?task=${REPLIES}&open=true`)).motions[0].id}`,
    shows: /held steady/,
  },
  people: { address: () => "/settings/people", shows: /reviewer@example\.com/ },
};

export async function openCamera(api: Caller, folder: string) {
  // Text without coloured fringes makes a smaller file.
  const args = ["--disable-gpu", "--disable-lcd-text", "--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  const page = await browser.newPage({ viewport: PICTURE_SIZE, reducedMotion: "reduce", timezoneId: "UTC" });
  await shareSession(page, api);

  async function take(name: string) {
    const picture = PICTURES[name];
    if (!picture) throw new Error(`scripts/guides/pictures.ts has no picture "${name}".`);
    await page.goto(api.url + (await picture.address(api)));
    await page.getByRole("main").getByText(picture.shows).filter({ visible: true }).first().waitFor();
    await page.waitForLoadState("networkidle");
    await page.getByRole("status", { name: "Loading" }).first().waitFor({ state: "hidden" });
    if (picture.from) {
      const heading = page.getByRole("heading", { name: picture.from }).first();
      await heading.evaluate((element) => scrollBy(0, element.getBoundingClientRect().top - 32));
    }
    await page.screenshot({ path: `${folder}/${name}.png`, animations: "disabled" });
    // A page that is left open goes on asking the server for news.
    await page.goto("about:blank");
  }
  return { take, close: () => browser.close() };
}
