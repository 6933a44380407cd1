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
  const [oldPaths, nowPaths] = [followRefs(before).paths, followRefs(after).paths];
  return Object.entries(oldPaths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, old]) => {
      const now = nowPaths[path]?.[method];
      const changes = now ? [...compareOperations(old, now)] : ["is gone"];
      return changes.map((change) => `${method.toUpperCase()} ${path}: ${change}`);
    }),
  );
}

/**
 * The breaks that the changelog does not announce. An announcement is a list item under "Upgrade steps", in a section
 * above that of `release`, which quotes the break as code and says what to do.
 */
export function unannounced(breaks: string[], changelog: string, release: string): string[] {
  const sections = changelog.split(/^## /m).slice(1);
  const released = sections.findIndex((section) => section.split(/\s/)[0] === release);
  if (released < 0) throw new Error(`CHANGELOG.md has no section for ${release}.`);
  const steps = sections
    .slice(0, released)
    .flatMap((section) => section.split(/^### /m).filter((topic) => topic.startsWith("Upgrade steps")))
    .flatMap((topic) => topic.split(/^- /m).slice(1))
    .map((item) => item.replace(/\s+/g, " "))
    .filter((item) => /\w/.test(item.replace(/`[^`]*`/g, "")));
  return breaks.filter((change) => !steps.some((step) => step.includes(`\`${change}\``)));
}

/** A copy in which each `$ref` is merged with what it names. A recursive schema becomes a cycle of objects. */
function followRefs(document: OpenApi): OpenApi {
  type Node = Record<string, unknown>;
  const copy = structuredClone(document);
  const seen = new Set<unknown>();
  function visit(value: unknown) {
    if (!value || typeof value !== "object" || seen.has(value)) return;
    seen.add(value);
    const node = value as Node;
    if (typeof node.$ref === "string") {
      const keys = node.$ref.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
      const target = keys.reduce<unknown>((parent, key) => (parent as Node | undefined)?.[key], { "#": copy });
      if (!target) throw new Error(`${node.$ref} names nothing in the OpenAPI document.`);
      delete node.$ref;
      Object.assign(node, { ...withoutRef(target as Node), ...node });
    }
    Object.values(node).forEach(visit);
  }
  const withoutRef = (node: Node) => {
    if ("$ref" in node) visit(node);
    return node;
  };
  visit(copy.paths);
  return copy;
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
function* compare(
  side: Side,
  at: string,
  oldUnion: Schema[],
  nowUnion: Schema[],
  ancestors: Schema[][] = [],
): Generator<string> {
  const [old, now] = [branches(oldUnion), branches(nowUnion)];
  // A recursive schema comes back to a pair that is already being compared.
  const pair = [...old, ...now];
  if (ancestors.some((it) => it.length === pair.length && it.every((schema, index) => schema === pair[index]))) return;
  const path = [...ancestors, pair];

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
    else if (was.length) yield* compare(side, `${at}.${name}`, was, is, path);
  }

  const [oldItems, nowItems] = [old.flatMap((it) => it.items ?? []), now.flatMap((it) => it.items ?? [])];
  if (oldItems.length && nowItems.length) yield* compare(side, `${at}[]`, oldItems, nowItems, path);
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
