import { canonicalJson, parseJson, stringifyJson } from "@/lib/common/json";
import { isProblem, quote } from "@/lib/common/problem";
import type { CheckMethod } from "@/lib/schemas/method";
import { compileJsonSchema } from "./json-schema";
import { asText, type Judgement, type Subject } from "./judgement";
import { linearRegex } from "./linear-regex";

type Test = (value: unknown, subject: Subject) => Judgement;

const decide = (fault: string | null | false): Judgement =>
  fault ? { verdict: "fail", reason: fault } : { verdict: "pass" };
const abstain = (reason: string): Judgement => ({ verdict: "insufficient-evidence", reason });

/** It throws if the check's pattern or schema is not valid. */
export function compileCheck(check: CheckMethod): (subject: Subject) => Judgement {
  const test = testOf(check);
  const { evidenceRef, field } = check;
  return (subject) => {
    const item = subject.evidence?.items.find(({ ref }) => ref === evidenceRef);
    if (evidenceRef && !item) return abstain(`The case has no evidence item ${quote(evidenceRef)}.`);
    const whole = item ? item.content : subject.output;
    try {
      const parsed = typeof whole === "string" && (field || check.kind === "json-schema") ? parseJson(whole) : whole;
      const value = field ? fieldOf(parsed, field) : parsed;
      return value === undefined ? decide(`There is no field ${field}.`) : test(value, subject);
    } catch (error) {
      // Work that is not JSON has failed. Anything else is the check's own fault.
      return isProblem(error) ? decide(error.message) : { verdict: "error", reason: (error as Error).message };
    }
  };
}

function fieldOf(root: unknown, pointer: string) {
  return pointer
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce(
      (value, key) => (value instanceof Object && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined),
      root,
    );
}

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** The text of a value with its strings as they read, where JSON would show their quotes and line breaks escaped. */
function wordsOf(value: unknown): string {
  if (!(value instanceof Object)) return String(value);
  return (Array.isArray(value) ? value : Object.entries(value).flat()).map(wordsOf).join("\n");
}

function testOf(check: CheckMethod): Test {
  const fold = (text: string) => ("ignoreCase" in check && check.ignoreCase ? text.toLowerCase() : text).normalize();
  const whole = (value: unknown) => fold(typeof value === "string" ? value.trim() : canonicalJson(value));
  switch (check.kind) {
    case "equals":
    case "contains":
      return (value, { reference }) => {
        const expected = check.value ?? reference;
        if (expected == null || expected === "") return abstain("The case has no reference.");
        const shown = quote(asText(expected));
        if (check.kind === "equals") return decide(whole(value) !== whole(expected) && `It is not ${shown}.`);
        return decide(!fold(wordsOf(value)).includes(fold(wordsOf(expected))) && `It does not contain ${shown}.`);
      };
    case "regex": {
      const regex = linearRegex(check.pattern, check.ignoreCase);
      const fault = `It ${check.forbid ? "matches" : "does not match"} ${quote(check.pattern)}.`;
      return (value) => decide(regex.test(wordsOf(value)) === !!check.forbid && fault);
    }
    case "json-schema": {
      // Long integers are bigints here, which Ajv does not take for numbers.
      const plain = (value: unknown) => JSON.parse(stringifyJson(value));
      const faultOf = compileJsonSchema(plain(check.schema));
      return (value) => decide(faultOf(plain(value)));
    }
    case "bounds":
      return (value) => {
        const text = asText(value).trim();
        const score = NUMBER.test(text) ? Number(text) : NaN;
        if (!Number.isFinite(score)) return decide(`${quote(text)} is not a number.`);
        const { min = -Infinity, max = Infinity } = check;
        return {
          ...decide(score < min ? `${score} is under ${min}.` : score > max && `${score} is over ${max}.`),
          score,
        };
      };
    case "allow-list": {
      const allowed = new Set(check.values.map(whole));
      return (value) => {
        const stray = (Array.isArray(value) ? value : [value]).find((it) => !allowed.has(whole(it)));
        return decide(stray !== undefined && `${quote(asText(stray))} is not on the allow list.`);
      };
    }
    case "deny-list": {
      const denied = check.values.map(fold);
      return (value) => {
        const text = fold(wordsOf(value));
        const found = denied.find((it) => text.includes(it));
        return decide(found !== undefined && `It contains ${quote(found)}, which is on the deny list.`);
      };
    }
  }
}
