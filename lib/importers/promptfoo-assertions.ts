import { entry } from "@/lib/common/collections";
import { digestOf } from "@/lib/common/digest";
import { canonicalJson } from "@/lib/common/json";
import type { MachineTechnique } from "@/lib/schemas/import";
import { readNumber } from "./numbers";
import { asNumber, asRecord, asRecords, asText, type Answer, type Cells } from "./row";

const JUDGED =
  /rubric|^model-graded|^(factuality|g-eval|answer-relevance|conversation-relevance|select-best|pi)$|^context-|^promptfoo:redteam|goal-success/;
const CLASSIFIED = /^(classifier|similar|moderation|guardrails)/;
/** The types whose `value` says what is judged. Any other's is the answer that a test expects. */
const RUBRIC = /rubric$|^(g-eval|model-graded-closedqa|select-best|pi)$/;
const SCRIPT = /^(javascript|python|ruby|webhook)$/;

/** Past this many texts of one type, they were written for single tests. */
const MOST_RUBRICS = 50;

/** How the reason starts where promptfoo, or a grader's provider, reports a failure of its own as a result. */
const BROKE = new RegExp(
  `^(Error: )*(${[
    "API (call |response )?error\\b",
    "(Moderation API|Webhook|Scoring function|HTTP) error:",
    "(Python|Ruby) code execution failed",
    "Custom function threw error",
    "Invalid (regex pattern|similarity score|select-best verdict|category value):",
    "Could not (extract JSON from|perform remote grading)",
    "Error (parsing output|calling|running Python script)\\b",
    "(Model grader|[\\w:-]+) produced (a )?malformed response",
    "Factuality checker output did not match",
    "Search rubric evaluation failed",
    "LLM-proposed evaluation",
    "Some grading calls failed",
    "Unknown error fetching",
    "Rate limit exceeded",
    "Request (timed out|failed (after|with status))",
    "\\w+ API key is not set",
    "(No output|No embedding|Embedding not found|No classification scores returned)$",
  ].join("|")})`,
);

/** How a provider or the network words a failure. A grader may write the like, but then it has used tokens. */
const PROVIDER_FAILED =
  /^(Error: )*([\w ]{0,30}\bAPI [\w ]{0,20}error\b|[A-Z]\w+(Error|Exception)\b|fetch failed|socket hang up|(connect|read|getaddrinfo) E[A-Z_]+|[45]\d\d [A-Z{])/;

/** These types word every verdict in a set way, and pass on a provider's error in the provider's own words. */
const SET_WORDING = /^(context-|similar|answer-relevance$|model-graded-closedqa$|classifier$)/;
const VERDICT =
  /^((Recall|Context relevance|Faithfulness|Relevance|Similarity|Distance) -?[\d.]+ is|The submission (meets|does not meet)|(Maximum c|C)lassification .*\d|None of the provided values)/;
const SOUNDS_BROKEN = /error|exception|\bfailed\b|timed? ?out|rate.?limit|quota|api key|ECONN|\b[45]\d\d\b/i;

const typeOf = ({ assertion }: Cells) => asText(asRecord(assertion).type) ?? "assertion";
const plain = (type: string) => type.replace(/^not-/, "");
const tokensOf = ({ tokensUsed }: Cells) =>
  asNumber(asRecord(tokensUsed).total) || asNumber(asRecord(tokensUsed).cached);

function techniqueOf(type: string): MachineTechnique {
  return JUDGED.test(plain(type)) ? "llm_judge" : CLASSIFIED.test(plain(type)) ? "classifier" : "deterministic";
}

/** What an unnamed rubric or script says, on one line. One that had to be cut ends in a digest of all of it. */
function textOf(component: Cells) {
  const { metric, value } = asRecord(component.assertion);
  const type = plain(typeOf(component));
  if (asText(metric) || !value || !(RUBRIC.test(type) || SCRIPT.test(type))) return undefined;
  const text = (asText(value) ?? canonicalJson(value)).replace(/[\s\0]+/g, " ").trim();
  return (text.length > 60 ? `${text.slice(0, 50)}… ${digestOf(text).slice(0, 8)}` : text).toWellFormed();
}

/** An assert-set comes as a parent that holds its children, which then follow it again in the same list. */
function leaves(components: Cells[]): Cells[] {
  const found: Cells[] = [];
  for (let at = 0; at < components.length; at++) {
    const component = components[at]!;
    const children = asRecords(component.componentResults);
    const type = asRecord(component.assertion).type;
    if (type && type !== "assert-set") found.push(component);
    else found.push(...leaves(children));
    const next = components.slice(at + 1, at + 1 + children.length);
    const gist = (list: Cells[]) => canonicalJson(list.map((it) => [asRecord(it.assertion).type, it.pass]));
    if (gist(next) === gist(children)) at += children.length;
  }
  return found;
}

/** How one type of assertion is used in a run. `texts` has the first test of each text, or null once another has it. */
type Use = { texts: Map<string, unknown>; shared: number; setWording: boolean; countsTokens: boolean };

/** Turns a run's assertions into answers. What one means depends on the rest, so it first `learn`s every row. */
export class Assertions {
  private readonly uses = new Map<string, Use>();

  /** `mapped` are the columns that the mapping names. */
  constructor(private readonly mapped: string[]) {}

  learn(grading: Cells, test: unknown) {
    for (const component of leaves(asRecords(grading.componentResults))) {
      const use = this.useOf(typeOf(component));
      use.setWording ||= VERDICT.test(asText(component.reason) ?? "");
      use.countsTokens ||= Boolean(tokensOf(component));
      const text = textOf(component);
      if (text === undefined) continue;
      if (!use.texts.has(text)) use.texts.set(text, test);
      else if (![test, null].includes(use.texts.get(text)) && use.shared++ < MOST_RUBRICS) use.texts.set(text, null);
    }
  }

  read(grading: Cells): { answers: Answer[]; note?: string } {
    const [repeats, notes] = [new Map<string, number>(), new Set<string>()];
    const answers = leaves(asRecords(grading.componentResults)).flatMap((component): Answer[] => {
      const { assertion, pass, score, reason } = component;
      const type = typeOf(component);
      const given = pass === true ? "pass" : pass === false ? "fail" : "error";
      if (type === "human") return [{ column: "human", value: given, reason: asText(grading.comment), person: "" }];
      const name = this.nameOf(component, notes);
      const repeat = (repeats.get(name) ?? 0) + 1;
      repeats.set(name, repeat);
      if (pass === true && readNumber(asRecord(assertion).weight, ".") === 0) {
        notes.add("Assertions of weight 0 were left out, since promptfoo passes them whatever they found.");
        return [];
      }
      const value = this.broke(component) ? "error" : given;
      if (value !== given) notes.add("Assertions whose grader or script broke were read as errors.");
      return [
        {
          column: repeat > 1 ? `${name}.${repeat}` : name,
          value,
          reason: asText(reason),
          score: value === "error" ? undefined : readNumber(score, "."),
          technique: techniqueOf(type),
        },
      ];
    });
    return { answers, note: [...notes].join(" ") || undefined };
  }

  private useOf = (type: string) =>
    entry(this.uses, type, (): Use => ({ texts: new Map(), shared: 0, setWording: false, countsTokens: false }));

  private nameOf(component: Cells, notes: Set<string>) {
    const [type, text] = [typeOf(component), textOf(component)];
    const name = [asText(asRecord(component.assertion).metric), type].filter(Boolean).join(".").slice(0, 190);
    if (text === undefined) return name;
    const { texts } = this.useOf(type);
    if (texts.size === 1 && (SCRIPT.test(plain(type)) || this.mapped.includes(type))) return name;
    if (texts.size <= MOST_RUBRICS || texts.get(text) === null) return `${name.slice(0, 120)}.${text}`;
    notes.add(`The ${name} assertions that were written for one test each were read as one evaluator.`);
    return name;
  }

  private broke(component: Cells) {
    const { graderError, gradingError, gradingIncomplete } = asRecord(component.metadata);
    if (graderError || gradingError || gradingIncomplete) return true;
    const [type, reason] = [typeOf(component), asText(component.reason) ?? ""];
    // A failure is written as a fail that scores 0, and a not- assertion may turn that into a pass.
    const suspect = type !== plain(type) || (component.pass === false && !asNumber(component.score));
    if (!suspect) return reason.startsWith("Some grading calls failed");
    if (BROKE.test(reason)) return true;
    if (techniqueOf(type) !== "deterministic" && !tokensOf(component) && PROVIDER_FAILED.test(reason)) return true;
    const { setWording, countsTokens } = this.useOf(type);
    if (SET_WORDING.test(plain(type))) return !VERDICT.test(reason) && (setWording || SOUNDS_BROKEN.test(reason));
    // Its verdicts are in the grader's own words, but a grader that never answered used no tokens.
    return plain(type).endsWith("factuality") && countsTokens && !tokensOf(component);
  }
}
