import type { LoggerInstance } from "next-auth";
import { logRefusal } from "@/lib/server/core/people/single-sign-on";
import { log } from "@/lib/server/platform/log/log";

/** Whoever opens the callback's address chooses its `error_description`. */
const DETAIL_LENGTH = 500;

/** Puts NextAuth's failures in our log. Left alone, it prints them over many lines, with the claims of the person. */
export const authLogger: Partial<LoggerInstance> = {
  error(code, about) {
    const error = about instanceof Error ? about : about.error;
    if (!code.includes("OAUTH")) return log.warn({ code, err: error }, "sign-in failed");
    // An error that the provider sent to the callback is reported twice, the second time bare.
    if (code === "OAUTH_CALLBACK_ERROR" && about instanceof Error) return;
    const description = "error_description" in about ? about.error_description : undefined;
    const detail = [error.message || ("code" in error && error.code), description].filter(Boolean).join(": ");
    logRefusal("provider_error", detail.slice(0, DETAIL_LENGTH), { code });
  },
  warn: (code) => log.warn({ code }, "sign-in warning"),
};
