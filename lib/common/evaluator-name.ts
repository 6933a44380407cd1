import { humanize } from "./format";

const KINDS = { llm_judge: "judge", classifier: "classifier", deterministic: "check", human: "reviewers" };

/** A pattern for any technique, as it stands in an evaluator's key. */
export const ANY_TECHNIQUE = Object.keys(KINDS).join("|");
const KEY = new RegExp(`^(.+?):(${ANY_TECHNIQUE}):(.+)$`, "s");

type Named = { property: string; technique: keyof typeof KINDS; version: string };

export function parseKey(key: string): Named | undefined {
  const [, property, technique, version] = KEY.exec(key) ?? [];
  return property ? { property, technique: technique as Named["technique"], version: version! } : undefined;
}

/** What people call an evaluator: `reply_quality:llm_judge:judge-v1` is "Reply quality judge v1". */
export function evaluatorName(evaluator: string | Named): string {
  const named = typeof evaluator === "string" ? parseKey(evaluator) : evaluator;
  if (!named) return String(evaluator);
  const { property, technique, version } = named;
  const kind = KINDS[technique];
  // People and exact checks seldom have a second version.
  const isOnly = version === "1" && (technique === "human" || technique === "deterministic");
  const isImplied = isOnly || version.toLowerCase() === kind;
  const rest = isImplied ? "" : ` ${version.replace(new RegExp(`^${kind}[-_ ](?=.)`), "")}`;
  return `${humanize(property)} ${kind}${rest}`;
}

/** Evaluators to choose from: each is shown by its name, and sent as its key. */
export const evaluatorOptions = (keys: readonly string[]) =>
  keys.map((value) => ({ value, label: evaluatorName(value) }));
