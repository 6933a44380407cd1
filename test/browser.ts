import type { Page } from "@playwright/test";
import type { Caller } from "./http";

/** Signs a browser in as the person behind a caller. */
export async function shareSession(page: Page, { url, credentials }: Caller) {
  const [name, value] = credentials.cookie!.split("=") as [string, string];
  await page.context().addCookies([{ name, value, url }]);
}
