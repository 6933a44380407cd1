import { parseKey } from "@/lib/common/evaluator-name";

/**
 * What a column's name suggests. A name only ever shapes the guess, except in `statedAuthor` and `namesAPass`: anything
 * that those two do not settle is asked.
 */

const PERSON = /\b(humans?|experts?|smes?|manual|people)\b/;
const ONE_PERSON = /\b(annotator|rater|reviewer|labell?er)s?\b/;
const JUDGE = /\b(judge|llmjudge|grader|classifier|autorater|autograder|autoeval)\b/;
const MODEL =
  /\b(llm|ai|auto|automatic|automated|machine|model|gpt|chatgpt|claude|gemini|llama|mistral|qwen|davinci|pred|predicted|prediction|suggestion|synthetic|simulated)\b/;
/** Words that say no more than that a column holds someone's answer. */
const NEUTRAL =
  /\b(labels?|verdicts?|results?|grades?|decisions?|scores?|ratings?|judge?ments?|annotations?|eval|evaluation|final|overall|gold|pass|passed|value|as|\d+|[a-z])\b/;

const every = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "g");
const PLAIN_WORDS = every(PERSON, ONE_PERSON, JUDGE, MODEL, NEUTRAL);

const HINTS = {
  person: new RegExp(`${PERSON.source}|${ONE_PERSON.source}`),
  onePerson: ONE_PERSON,
  machine: new RegExp(`${JUDGE.source}|${MODEL.source}`),
  gold: /\b(labels?|gold|truth|target|expected|annotations?)\b/,
  judgement:
    /verdict|grade|eval|score|rating|judge?ment|decision|\bpass|\bprob|correct|accura|relevan|faithful|grounded|helpful|coheren|fluen|quality|precision|recall|similarity|\bsafe|toxic|halluc|harm|exact match/,
  bad: /^(?!.*\b(no|non|not|free|pass|passed|ok)\b).*(toxic|halluc|unsafe|harm|violat|jailbr|flagged|\bspam|\bbias|noise|\berror|\bfail|wrong|incorrect|\brisk|\bleak)/,
  exact: /exact|\bem\b|match|regex|contains|valid|schema|parses|compiles|\btests?\b/,
  /** Says where a row stands in someone's work, as "Human reviewed" does. */
  progress: /\b(reviewed|checked|labell?ed|annotated|verified|done|needs?|required|agrees?|agreement|escalated?)\b/,
  /** A measure or a setting of the run. */
  incidental:
    /\b(latency|cost|tokens?|length|count|duration|ms|seconds|time|price|index|idx|id|turns?|epoch|trial|seed|temperature|top p|step|round|attempts?|retries|year|month|week|row|unnamed|cached?|bookmarked|public|stream|streaming)\b/,
  /** Describes a judgement without being it, as judge_model does. */
  aside: /. (status|agent|users?|model|name|email|version|type|source|prompt|by|at|date|confidence|tags?)$/,
  output: /\b(answer|response|output|completion|generation|reply|prediction|summary)s?( \d+| [a-e])?$/,
  generated:
    /^(generated|model|llm|ai|predicted|candidate|actual|bot|assistant|system) (answer|response|output|text|reply|summary)$/,
  reference: /\b(reference|expected|gold|golden|truth|ideal|correct|target|true)\b/,
  reason: /\b(reasons?|reasoning|rationale|explanation|critique|justification|comments?|notes?|feedback)$/,
};

/** The words of a column's name, as in "human label 2" for humanLabel2. */
export const wordsOf = (name: string) =>
  name
    .normalize("NFKC")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/\d+/g, " $& ")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

export const hints = (name: string, ...kinds: (keyof typeof HINTS)[]) =>
  kinds.some((kind) => HINTS[kind].test(wordsOf(name)));

/** What a name says beyond whose answer it is, as "tone" in human_tone_label. */
export const subjectOf = (name: string) => wordsOf(name).replace(PLAIN_WORDS, "").trim().replace(/ +/g, "_");

/** A name without the word that only says what kind of column it is, as in judge for judge.verdict. */
export const stemOf = (name: string) =>
  name.replace(/[\s._-]+(verdict|result|pass|passed|score|label|value|grade|decision)$/i, "") || name;

/** A column named as an evaluator's key is from our own export. */
export const keyIn = parseKey;

/**
 * Who gave a column, if its name says so outright. None of llm_annotator, model_answer_ok and rater_o3 does: a rater
 * with a name may be a model, whose answers must never pass for gold.
 */
export function statedAuthor(name: string): "person" | "machine" | undefined {
  const technique = keyIn(name)?.technique;
  if (technique) return technique === "human" ? "person" : "machine";
  const [person, machine] = [hints(name, "person"), hints(name, "machine")];
  if (person === machine || hints(name, "progress")) return undefined;
  if (person) return subjectOf(name) || /\b[f-z]\b/.test(wordsOf(name)) ? undefined : "person";
  return subjectOf(name) && !JUDGE.test(wordsOf(name)) ? undefined : "machine";
}

/** Whether a name says that true is a pass, as hallucination_passed does. */
export const namesAPass = (name: string) => /^(?!.*\b(no|non|not|never|fail)\b).*\bpass(ed|es)$/.test(wordsOf(name));
