import type { z } from "zod";
import { invalid } from "@/lib/common/problem";
import { plainMessage } from "./plain-messages";

/** One thing wrong with an input. `path` is a JSON Pointer. */
export type Fault = { code: string; path: string; message: string };

const pointer = (path: PropertyKey[]) =>
  path.map((part) => `/${String(part).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

const MOST_FAULTS = 100;

/** The 422 for a list of faults: the first in the message, and all in the details. */
export function refuse(code: string, faults: Fault[]) {
  const { path, message } = faults[0]!;
  const more = faults.length > 1 ? ` (and ${faults.length - 1} more)` : "";
  return invalid(code, `${path ? `${path}: ` : ""}${message}${more}`, faults.slice(0, MOST_FAULTS));
}

function faultsOf(issues: z.core.$ZodIssue[], within: PropertyKey[]): Fault[] {
  return issues.flatMap((issue) => {
    const path = [...within, ...issue.path];
    // Of a union's branches, the one that got inside the value is the one that the sender meant.
    const meant = issue.code === "invalid_union" && issue.errors.find((branch) => branch.every((it) => it.path.length));
    if (meant) return faultsOf(meant, path);
    const code = issue.code === "custom" ? String(issue.params?.code ?? "invalid") : issue.code;
    return { code, path: pointer(path), message: issue.message };
  });
}

/** Parses input from outside, or throws a 422 that names each fault and its place. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown, code = "invalid_input"): T {
  const result = schema.safeParse(input, { error: plainMessage });
  if (!result.success) throw refuse(code, faultsOf(result.error.issues, []));
  return result.data;
}
