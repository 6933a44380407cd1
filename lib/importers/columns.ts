import { CASE_FIELDS, type Mapping } from "@/lib/schemas/import";
import { unpackCell } from "./cell-json";
import { asRecord, isRecord, type Cells } from "./row";

/** Remembers the results for the few names and words that a file repeats on every row. */
export function remembered(work: (text: string) => string) {
  const known = new Map<string, string>();
  return (text: string) => {
    let result = known.get(text);
    if (result === undefined) {
      result = work(text);
      if (known.size > 5_000) known.clear();
      if (text.length < 200) known.set(structuredClone(text), structuredClone(result));
    }
    return result;
  };
}

/** A column's name without its letter case, spaces, hyphens and underscores. */
export const looseName = remembered((name) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\u200B]+/g, ""),
);

/** What an item of a list calls itself, as each does in `[{"name": "tone", "score": 1}]`. */
export function nameOfItem(item: unknown) {
  const { name, key, metric, evaluator } = asRecord(item);
  const own = name ?? key ?? metric ?? evaluator;
  return typeof own === "string" && /^\p{L}[^@[]{0,59}$/u.test(own) ? own : undefined;
}

function fieldOf(holder: unknown, name: string): unknown {
  if (Array.isArray(holder)) {
    return /^-?\d+$/.test(name) ? holder.at(Number(name)) : holder.find((item) => nameOfItem(item) === name);
  }
  if (!isRecord(holder)) return undefined;
  if (Object.hasOwn(holder, name)) return holder[name];
  const wanted = looseName(name);
  for (const key in holder) if (looseName(key) === wanted) return holder[key];
}

/**
 * The value under a name, or else at that path, as in `choices.0.text`, `messages[-1].content` or `scores.tone.value`.
 * `votes[*].label` is the list of each item's. A path may lead into JSON held as text.
 */
export function cellOf(cells: Cells, column: string): unknown {
  const value = descend(cells, column);
  return value === undefined && column.includes("[") ? descend(cells, bracketsAsDots(column)) : value;
}

const bracketsAsDots = (path: string) => path.replace(/\[(-?\d+|\*)\]/g, ".$1");

/** The names that a path may start with, as judge and judge.result for judge.result.verdict. */
export const rootsOf = (path: string) => [...path.matchAll(/(?<=.)[.[]/g)].map(({ index }) => path.slice(0, index));

/** A key may hold dots itself, as OpenTelemetry's attributes do, so each dot is tried as the step down. */
function descend(holder: unknown, path: string): unknown {
  if (Array.isArray(holder) && path.startsWith("*.")) return holder.map((it) => descend(it, path.slice(2)) ?? null);
  let value = fieldOf(holder, path);
  for (let dot = path.indexOf("."); value === undefined && dot !== -1; dot = path.indexOf(".", dot + 1)) {
    const inner = fieldOf(holder, path.slice(0, dot));
    if (inner != null) value = descend(unpackCell(inner), path.slice(dot + 1));
  }
  return value;
}

export const isBlank = (value: unknown) => value == null || (typeof value === "string" && !value.trim());

/** Every column that a mapping names. */
export function mappedColumns(mapping: Mapping): string[] {
  const named = [
    ...CASE_FIELDS.map((field) => mapping[field]),
    ...(mapping.metadata ?? []),
    ...(mapping.verdicts ?? []).flatMap((it) => [it.column, it.reason, it.score, it.costUsd, it.latencyMs]),
    ...(mapping.labels ?? []).flatMap((it) => [it.column, it.reason, it.tags, it.rater]),
  ];
  return [...new Set(named.filter((name) => name !== undefined))];
}

/** The columns that hold a case's fields, by their usual names, the likeliest first. */
export const USUAL_NAMES = {
  id: ["id", "caseid", "sampleid", "exampleid", "rowid", "itemid", "traceid", "requestid", "uuid", "uid", "key"],
  input: [
    "input",
    "question",
    "prompt",
    "query",
    "instruction",
    "request",
    "userinput",
    "usermessage",
    "inputs",
    "messages",
    "conversation",
    "text",
  ],
  output: [
    "output",
    "response",
    "completion",
    "modeloutput",
    "modelanswer",
    "actualoutput",
    "prediction",
    "generation",
    "reply",
    "answer",
    "outputs",
    "summary",
  ],
  reference: [
    "reference",
    "expected",
    "expectedoutput",
    "expectedanswer",
    "referenceanswer",
    "goldanswer",
    "goldanswers",
    "groundtruth",
    "target",
    "ideal",
    "references",
  ],
  class: [
    "class",
    "category",
    "topic",
    "segment",
    "slice",
    "domain",
    "type",
    "kind",
    "intent",
    "language",
    "difficulty",
  ],
  evidence: [
    "evidence",
    "retrievedcontexts",
    "retrievedcontext",
    "retrievalcontext",
    "contexts",
    "context",
    "passages",
  ],
  group: ["group", "groupid", "conversationid", "threadid", "sessionid"],
  scope: ["scope"],
  worker: ["worker", "model", "modelname", "agent", "promptversion"],
  occurredAt: ["occurredat", "timestamp", "createdat", "datetime", "date", "time", "created", "day"],
  scenario: ["scenario"],
  trial: ["trial", "epoch"],
} satisfies Record<(typeof CASE_FIELDS)[number], string[]>;

export const listColumns = (names: string[]) =>
  names
    .slice(0, 40)
    .map((name) => name.slice(0, 60))
    .join(", ") + (names.length > 40 ? ", …" : "");

/** The names under which the fields that a tool settles are listed in a preview. No mapping needs to name them. */
export const FACT_PREFIX = "case:";
