import { z } from "zod";
import { errorSchema } from "@/lib/schemas/common";
import { PERMISSIONS } from "@/lib/schemas/roles";
import { KEY_LENGTH, takesKey } from "./idempotency";
import { API_ROOT } from "./match-route";
import { ComponentSchemas, toJsonSchema } from "./openapi-schemas";
import type { Route } from "./route";

const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  required: false,
  description: "The same key within a day acts once, and gets the first answer.",
  schema: { type: "string", maxLength: KEY_LENGTH },
};

/** The OpenAPI 3.1 document, from the same schemas that validate requests. */
export function openApiDocument(routes: Route[]) {
  const paths: Record<string, Record<string, unknown>> = {};
  const schemas = new ComponentSchemas();
  for (const route of routes)
    (paths[API_ROOT + route.path] ??= {})[route.method.toLowerCase()] = describe(route, schemas);
  const refusal = { "application/json": { schema: schemas.refer(errorSchema, "output", "ErrorEnvelope") } };
  return {
    openapi: "3.1.0",
    info: { title: "Touchstone", version: "1" },
    tags: [...new Set(routes.flatMap(({ tag }) => tag ?? []))].map((name) => ({ name })),
    paths,
    components: {
      schemas: schemas.all(),
      securitySchemes: {
        key: { type: "http", scheme: "bearer" },
        session: { type: "apiKey", in: "cookie", name: "next-auth.session-token" },
      },
      responses: { Problem: { description: "The request was refused.", content: refusal } },
    },
  };
}

function describe(route: Route, schemas: ComponentSchemas) {
  const { id, tag, path, summary, query, body, reader, response, writer, status } = route;
  const { permission } = route.operation;
  const name = id.replace(/^./, (first) => first.toUpperCase());
  const accepted = reader?.content ?? (body && { "application/json": body });
  const sent = writer ? Object.fromEntries(writer.mediaTypes.map((type) => [type, {}])) : {};
  const answer = response && { "application/json": { schema: schemas.refer(response, "output", `${name}Response`) } };
  const content = { ...sent, ...answer };
  const requestSchema = (schema: z.ZodType) =>
    schema instanceof z.ZodFile ? toJsonSchema(schema, "input") : schemas.refer(schema, "input", `${name}Request`);
  return {
    operationId: id,
    tags: tag && [tag],
    summary,
    description: permission ? `Open to: ${PERMISSIONS[permission].join(", ")}.` : "Needs no sign-in.",
    security: permission ? [{ key: [] }, { session: [] }] : [],
    parameters: [...pathParameters(path), ...queryParameters(query), ...(takesKey(route) ? [IDEMPOTENCY_KEY] : [])],
    requestBody: accepted && {
      content: Object.fromEntries(Object.entries(accepted).map(([type, it]) => [type, { schema: requestSchema(it) }])),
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
  const { properties = {}, required = [] } = query ? toJsonSchema(query, "input") : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
}
