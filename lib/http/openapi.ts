import { z } from "zod";
import { errorSchema } from "@/lib/schemas/common";
import { PERMISSIONS } from "@/lib/schemas/roles";
import { API_ROOT } from "./match-route";
import type { Route } from "./route";

/** The OpenAPI 3.1 document, from the same schemas that validate requests. */
export function openApiDocument(routes: Route[]) {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes) (paths[API_ROOT + route.path] ??= {})[route.method.toLowerCase()] = describe(route);
  return {
    openapi: "3.1.0",
    info: { title: "Touchstone", version: "1" },
    paths,
    components: {
      securitySchemes: {
        key: { type: "http", scheme: "bearer" },
        session: { type: "apiKey", in: "cookie", name: "next-auth.session-token" },
      },
      responses: { Problem: { description: "The request was refused.", content: jsonContent(errorSchema, "output") } },
    },
  };
}

function describe({ path, operation: { permission }, summary, query, body, reader, response, writer, status }: Route) {
  const accepted = reader?.content ?? (body && { "application/json": body });
  const sent = writer ? Object.fromEntries(writer.mediaTypes.map((type) => [type, {}])) : {};
  const content = { ...sent, ...(response && jsonContent(response, "output")) };
  return {
    summary,
    description: permission ? `Open to: ${PERMISSIONS[permission].join(", ")}.` : "Needs no sign-in.",
    security: permission ? [{ key: [] }, { session: [] }] : [],
    parameters: [...pathParameters(path), ...queryParameters(query)],
    requestBody: accepted && {
      content: Object.fromEntries(
        Object.entries(accepted).map(([type, it]) => [type, { schema: toSchema(it, "input") }]),
      ),
    },
    responses: {
      ...(response || writer ? { [status ?? 200]: { description: "Done.", content } } : {}),
      ...(writer || (response && !response.safeParse(null).success)
        ? {}
        : { 204: { description: "Nothing to send." } }),
      "4XX": { $ref: "#/components/responses/Problem" },
    },
  };
}

function pathParameters(path: string) {
  const names = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
  return names.map((name) => ({ name, in: "path", required: true, schema: { type: "string" } }));
}

function queryParameters(query: z.ZodType | undefined) {
  const { properties = {}, required = [] } = query ? toSchema(query, "input") : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
}

function toSchema(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override({ jsonSchema }) {
      // The format says it all, and answers may gain fields.
      if (jsonSchema.format) delete jsonSchema.pattern;
      if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return rest;
}

const jsonContent = (schema: z.ZodType, io: "input" | "output") => ({
  "application/json": { schema: toSchema(schema, io) },
});
