import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { ANSWER_SCHEMAS, REQUEST_SCHEMAS } from "./openapi-names";

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Side = "input" | "output";

const COMPONENTS = "#/components/schemas/";

/** Zod moves a schema that has an `id` to `$defs`. This adds ids to the global registry's descriptions. */
class Names extends z.core.$ZodRegistry<z.core.GlobalMeta> {
  constructor(schemas: Record<string, z.ZodType>) {
    super();
    for (const [id, schema] of Object.entries(schemas)) this.add(schema, { id });
  }

  override get(schema: z.core.$ZodType) {
    return { ...z.globalRegistry.get(schema), ...(this.has(schema) && super.get(schema)) };
  }
}

const NAMES = { input: new Names(REQUEST_SCHEMAS), output: new Names(ANSWER_SCHEMAS) };

/** As JSON Schema. Whatever `names` does not hold is written in place. */
export function toJsonSchema(schema: z.ZodType, io: Side, names?: Names): JsonSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io,
    metadata: names,
    unrepresentable: "any",
    override({ jsonSchema }) {
      // The format says it all, and answers may gain fields.
      if (jsonSchema.format) delete jsonSchema.pattern;
      if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return rest;
}

/** Gathers a document's `components.schemas`, as its operations refer to them. */
export class ComponentSchemas {
  private readonly byName = new Map<string, JsonSchema>();

  /** A reference to the schema under its own name or, if it has none, under this one. */
  refer(schema: z.ZodType, io: Side, fallbackName: string): JsonSchema {
    // Zod writes the root in place even if it has a name, so the schema goes in as an array's item.
    const text = JSON.stringify(toJsonSchema(z.array(schema), io, NAMES[io]));
    const { items, $defs = {} }: { items: JsonSchema; $defs?: Record<string, JsonSchema> } = JSON.parse(
      text.replaceAll('"$ref":"#/$defs/', `"$ref":"${COMPONENTS}`),
    );
    for (const [name, named] of Object.entries($defs)) this.add(name, named);
    return items.$ref ? items : this.add(fallbackName, items);
  }

  all() {
    return Object.fromEntries([...this.byName].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  private add(name: string, schema: JsonSchema) {
    if (!isDeepStrictEqual(this.byName.get(name) ?? schema, schema)) throw new Error(`Two schemas are named ${name}.`);
    this.byName.set(name, schema);
    return { $ref: COMPONENTS + name };
  }
}
