import { parse as parseYaml } from "yaml";
import { LIMITS } from "@/lib/limits";
import { declarationSchema } from "@/lib/schemas/declaration";
import { parseInput, refuse } from "@/lib/schemas/faults";
import { readJson, readText } from "./read-body";

/** A declaration, sent as JSON or as YAML. */
export const declarationReader = {
  content: { "application/json": declarationSchema, "application/yaml": declarationSchema },
  async read(request: Request) {
    const given = request.headers.get("content-type")?.includes("json")
      ? await readJson(request, LIMITS.declarationBytes)
      : fromYaml(await readText(request, LIMITS.declarationBytes));
    return { declaration: parseInput(declarationSchema, given, "invalid_declaration") };
  },
};

function fromYaml(text: string): unknown {
  try {
    return parseYaml(text, { merge: true, logLevel: "error" });
  } catch (error) {
    const message = `This is not valid YAML: ${(error as Error).message}`;
    throw refuse("invalid_declaration", [{ code: "invalid_yaml", path: "", message }]);
  }
}
