import Ajv from "ajv";
import { fastFormats, fullFormats } from "ajv-formats/dist/formats.js";
import Ajv2020 from "ajv/dist/2020.js";
import { canonicalJson } from "@/lib/common/json";
import { linearRegex } from "./linear-regex";

const regExp = Object.assign((pattern: string) => linearRegex(pattern), { code: "linearRegex" });
const linearFormat = (name: "email" | "uri") => linearRegex((fastFormats[name] as RegExp).source, true).test;

/** Gives the first fault of a value, or null. A keyword or format that would go unchecked is refused here. */
export function compileJsonSchema(schema: Record<string, unknown>): (value: unknown) => string | null {
  if (schema.$async) throw new Error("$async is not supported");
  const Dialect = String(schema.$schema).includes("draft-07") ? Ajv : Ajv2020;
  const { date, time, uuid, ipv4, "date-time": dateTime } = fullFormats;
  const ajv = new Dialect({
    code: { regExp },
    formats: { date, time, uuid, ipv4, "date-time": dateTime, email: linearFormat("email"), uri: linearFormat("uri") },
    ownProperties: true,
    allowMatchingProperties: true,
    logger: false,
  });
  // Ajv's own `uniqueItems` compares every pair of items, which takes quadratic time.
  ajv.removeKeyword("uniqueItems").addKeyword({
    keyword: "uniqueItems",
    type: "array",
    schemaType: "boolean",
    error: { message: "must not hold an item twice" },
    errors: false,
    validate: (unique: boolean, items: unknown[]) => !unique || new Set(items.map(canonicalJson)).size === items.length,
  });
  const validate = ajv.compile(schema);
  return (value) => (validate(value) ? null : ajv.errorsText(validate.errors?.slice(0, 1), { dataVar: "value" }));
}
