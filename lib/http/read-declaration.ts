import { parse as parseYaml } from "yaml";
import { LIMITS } from "@/lib/common/limits";
import { declarationSchema } from "@/lib/schemas/declaration";
import { parseInput, refuse } from "@/lib/schemas/faults";
import type { ApiRequest } from "./exchange";
import { readJson, readText } from "./read-body";

/** A declaration, sent as JSON or as YAML. */
export const declarationReader = {
  content: { "application/json": declarationSchema, "application/yaml": declarationSchema },
  async read(request: ApiRequest) {
    const given = request.headers.get("content-type")?.includes("json")
      ? await readJson(request, LIMITS.declarationBytes)
      : fromYaml(await readText(request, LIMITS.declarationBytes));
    if (given === null)
      throw refuse("invalid_declaration", [{ code: "empty", path: "", message: "The declaration is empty." }]);
    return { declaration: parseInput(declarationSchema, given, "invalid_declaration") };
  },
};

/** Undoes what copying from a chat or a web page does to YAML, and keeps every line where it was. */
const asWritten = (text: string) =>
  text
    // YAML counts a lone CR as a line break, but the parser does not.
    .replaceAll(/\r\n?/g, "\n")
    .replace(/^(\n*)```\w*\n(.*\n)```\s*$/s, "$1\n$2")
    .replaceAll(/^[ \u00A0-]*(\w+:\u00A0+)?/gm, (structure) => structure.replaceAll("\u00A0", " "));

function fromYaml(text: string): unknown {
  try {
    return parseYaml(asWritten(text), { merge: true, logLevel: "error" });
  } catch (error) {
    const message = `This is not valid YAML: ${(error as Error).message}`;
    throw refuse("invalid_declaration", [{ code: "invalid_yaml", path: "", message }]);
  }
}
