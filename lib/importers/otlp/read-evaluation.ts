import { LIMITS } from "@/lib/common/limits";
import { quote } from "@/lib/common/problem";
import type { VerdictValue } from "@/lib/schemas/ingest";
import { readNumber } from "../numbers";
import { asText, FileFault } from "../row";
import { meaningOf, plainWord } from "../verdict-text";
import { settingOf, usableIds } from "./read-case";
import type { Observation } from "./records";

export type TracedEvaluation = {
  item: number;
  name: string;
  /** The evaluator's key, if the sender gave it. */
  evaluator?: string;
  /** What may name its case, the surest first. */
  subjects: string[];
  /** Null for a score alone, which only the evaluator's own pass line can decide. */
  verdict: VerdictValue | null;
  score: number | null;
  reason: string | null;
  at: Date | null;
};

const MOST_SUBJECTS = 8;

export const isEvaluation = ({ name, attributes, related }: Observation) =>
  name === "gen_ai.evaluation.result" || (related !== undefined && "gen_ai.evaluation.name" in attributes);

/** `isCase` is true for a span that holds both the work and the result of judging it. */
export function readEvaluation(seen: Observation, isCase: boolean): TracedEvaluation {
  const { item, attributes, span, related, at = null } = seen;
  const name = asText(attributes["gen_ai.evaluation.name"]);
  if (!name) throw new FileFault("An evaluation has no gen_ai.evaluation.name.");
  const setting = (field: string) => settingOf(seen, `${field}.${name}`) ?? settingOf(seen, field);

  const spans = related && !isCase ? related.slice(0, MOST_SUBJECTS - 2) : [span];
  const subjects = usableIds([attributes["touchstone.case_id"], ...spans, attributes["gen_ai.response.id"]]);
  if (!subjects.length) throw new FileFault(`${quote(name)} names neither a span nor a gen_ai.response.id.`);

  const failure = asText(attributes["error.type"]);
  const reason = asText(attributes["gen_ai.evaluation.explanation"]) ?? failure ?? null;
  if (reason && Buffer.byteLength(JSON.stringify(reason)) > LIMITS.caseBytes) {
    throw new FileFault("An explanation may hold 1 MB.");
  }
  const score = readNumber(attributes["gen_ai.evaluation.score.value"], ".") ?? null;
  const label = asText(attributes["gen_ai.evaluation.score.label"]);
  const verdict = failure ? "error" : decide(name, score, label, setting);
  // Pydantic Evals says which version of the evaluator ran. Each is calibrated by itself.
  const version = asText(attributes["gen_ai.evaluation.evaluator.version"]);
  const evaluator = asText(setting("evaluator"));
  return { item, name: version ? `${name}-${version}` : name, evaluator, subjects, verdict, score, reason, at };
}

/** The conventions fix no scale, so a score decides only against a line that someone has drawn. */
function decide(name: string, score: number | null, label: string | undefined, setting: (field: string) => unknown) {
  const [passAt, failAt] = ["pass_at", "fail_at"].map((field) => {
    const line = readNumber(setting(field), ".");
    if (line !== undefined || setting(field) === undefined) return line;
    throw new FileFault(`touchstone.${field} must be a number, such as 0.5.`);
  });
  if (passAt !== undefined && failAt !== undefined) {
    throw new FileFault(`${quote(name)} has both touchstone.pass_at and touchstone.fail_at.`);
  }
  if (score !== null && passAt !== undefined) return score >= passAt ? "pass" : "fail";
  if (score !== null && failAt !== undefined) return score >= failAt ? "fail" : "pass";
  if (!label) {
    if (score === null) throw new FileFault(`${quote(name)} has no label, no score and no error.type.`);
    return null;
  }
  const listed = (verdict: string) => asText(setting(`${verdict}_labels`))?.split("|") ?? [];
  const own = (["fail", "pass"] as const).find((it) => listed(it).map(plainWord).includes(plainWord(label)));
  const verdict = own ?? meaningOf(label);
  if (verdict) return verdict;
  throw new FileFault(
    `The label ${quote(label)} of ${quote(name)} is not a verdict. List it in touchstone.pass_labels or touchstone.fail_labels.`,
  );
}
