type Schema = {
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
} & Partial<Record<(typeof CEILINGS)[number] | (typeof FLOORS)[number], number>>;
type Content = { content?: Record<string, { schema?: Schema }> };
type Operation = {
  parameters?: { name: string; required?: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
};
export type OpenApi = { paths: Record<string, Record<string, Operation>> };

const CEILINGS = ["maximum", "maxLength", "maxItems"] as const;
const FLOORS = ["minimum", "minLength", "minItems"] as const;

/** What a program written against `before` would trip over in `after`. Answers may gain fields and enum values. */
export function breakingChanges(before: OpenApi, after: OpenApi): string[] {
  return Object.entries(before.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, old]) => {
      const now = after.paths[path]?.[method];
      const changes = now ? [...compareOperations(old, now)] : ["is gone"];
      return changes.map((change) => `${method.toUpperCase()} ${path}: ${change}`);
    }),
  );
}

function* compareOperations(old: Operation, now: Operation) {
  yield* compare("request", "parameters", [parametersOf(old)], [parametersOf(now)]);
  yield* compareContent("request", "body", old.requestBody, now.requestBody);
  for (const [status, answer] of Object.entries(old.responses)) {
    if (now.responses[status]) yield* compareContent("answer", status, answer, now.responses[status]);
    else yield `${status} is gone`;
  }
}

const parametersOf = ({ parameters = [] }: Operation): Schema => ({
  properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
  required: parameters.filter(({ required }) => required).map(({ name }) => name),
});

type Side = "request" | "answer";

function* compareContent(side: Side, at: string, old?: Content, now?: Content) {
  for (const [type, { schema = {} }] of Object.entries(old?.content ?? {})) {
    const current = now?.content?.[type];
    if (current) yield* compare(side, at, [schema], [current.schema ?? {}]);
    else yield `${at} as ${type} is gone`;
  }
}

const branches = (schemas: Schema[]): Schema[] =>
  schemas.flatMap((it) => ((it.anyOf ?? it.oneOf) ? branches((it.anyOf ?? it.oneOf)!) : [it]));
const typesOf = (schemas: Schema[]) => schemas.flatMap(({ type }) => type ?? "any");
const admits = (types: string[], type: string) =>
  types.includes(type) || types.includes("any") || (type === "integer" && types.includes("number"));
const valuesOf = (it: Schema) => it.enum ?? ("const" in it ? [it.const] : undefined);
const fieldOf = (objects: Schema[], name: string) => objects.flatMap(({ properties }) => properties?.[name] ?? []);
const alwaysHas = (objects: Schema[], name: string) => objects.every(({ required }) => required?.includes(name));

/** The branches of a union are taken together: a field is required only if every branch requires it. */
function* compare(side: Side, at: string, oldUnion: Schema[], nowUnion: Schema[]): Generator<string> {
  const [old, now] = [branches(oldUnion), branches(nowUnion)];
  const [sent, read] = side === "request" ? [old, now] : [now, old];
  for (const type of new Set(typesOf(sent))) {
    if (!admits(typesOf(read), type)) yield `${at} ${side === "request" ? "no longer takes" : "may now be"} ${type}`;
  }
  if (side === "request") yield* compareBounds(at, old, now);

  const [oldObjects, nowObjects] = [old.filter((it) => it.properties), now.filter((it) => it.properties)];
  const names = new Set([...oldObjects, ...nowObjects].flatMap(({ properties }) => Object.keys(properties!)));
  for (const name of oldObjects.length ? names : []) {
    const [was, is] = [fieldOf(oldObjects, name), fieldOf(nowObjects, name)];
    const [wasRequired, isRequired] = [alwaysHas(oldObjects, name), alwaysHas(nowObjects, name)];
    if (is.length === 0) yield `${at}.${name} is gone`;
    else if (side === "request" && isRequired && !wasRequired) yield `${at}.${name} is now required`;
    else if (side === "answer" && wasRequired && !isRequired) yield `${at}.${name} may now be missing`;
    else if (was.length) yield* compare(side, `${at}.${name}`, was, is);
  }

  const [oldItems, nowItems] = [old.flatMap((it) => it.items ?? []), now.flatMap((it) => it.items ?? [])];
  if (oldItems.length && nowItems.length) yield* compare(side, `${at}[]`, oldItems, nowItems);
}

function* compareBounds(at: string, oldUnion: Schema[], nowUnion: Schema[]) {
  const [old, now] = [oldUnion, nowUnion].map((union) => union.filter(({ type }) => type !== "null")) as [
    Schema[],
    Schema[],
  ];
  if (now.length && now.every(valuesOf)) {
    const allowed = now.flatMap((it) => valuesOf(it)!);
    const lost = old.flatMap((it) => valuesOf(it) ?? "any value").filter((value) => !allowed.includes(value));
    for (const value of new Set(lost)) yield `${at} no longer takes ${value}`;
  }
  for (const bound of [...CEILINGS, ...FLOORS]) {
    const sign = bound.startsWith("max") ? 1 : -1;
    const loosest = (union: Schema[]) => Math.max(...union.map((it) => sign * (it[bound] ?? sign * Infinity)));
    if (loosest(now) < loosest(old)) yield `${at} has a tighter ${bound}`;
  }
}
