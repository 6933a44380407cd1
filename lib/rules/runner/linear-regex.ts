import { RE2JS } from "re2js";

/** A JavaScript-style pattern as an RE2 one, whose time is linear in the text. It has no look-around or back-reference. */
export function linearRegex(pattern: string, ignoreCase = false) {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  // Ajv caches patterns by `toString()`.
  return { test: (text: string): boolean => compiled.test(text), toString: () => pattern };
}
