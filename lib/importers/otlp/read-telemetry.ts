import { groupBy } from "@/lib/common/collections";
import { LIMITS } from "@/lib/common/limits";
import { tooLarge } from "@/lib/common/problem";
import type { Call } from "./call";
import { mergeFragments, readMessageEvent, spanFragment, type TracedFragment } from "./fragments";
import { callsTool } from "./messages";
import { ownAttribute, readCall, toCase, usableIds, type TracedCase } from "./read-case";
import { isEvaluation, readEvaluation, type TracedEvaluation } from "./read-evaluation";
import { NO_MESSAGES, Receipt } from "./receipt";
import { observations, type Observation, type Signal } from "./records";

/** `name`, a span or a response id, stands for whichever case `parent` turns out to stand for. */
export type SpanLink = { name: string; parent: string };

export type Telemetry = {
  signal: Signal;
  /** How many spans or log records the request held. */
  items: number;
  cases: TracedCase[];
  evaluations: TracedEvaluation[];
  fragments: TracedFragment[];
  links: SpanLink[];
  receipt: Receipt;
};

type SeenCall = { item: number; seen: Observation; call: Call };

/** These send a call's messages as log records, so a span without them is no sign of trouble. */
const LOGS_ITS_MESSAGES = /^@?opentelemetry[/.]instrumentation[-.]openai/;
/** How far above a model call its run is looked for. */
const MOST_ANCESTORS = 32;

const isRecorded = ({ input, output }: Call) => input !== null && output !== null;

/** The cases and evaluations in an export request. Whatever is not about GenAI is passed over. */
export function readTelemetry(signal: Signal, request: unknown): Telemetry {
  const receipt = new Receipt();
  const calls: SeenCall[] = [];
  const evaluations: TracedEvaluation[] = [];
  const pieces: TracedFragment[] = [];
  const parents = new Map<string, string>();
  let items = 0;
  for (const seen of observations(signal, request)) {
    const { item, span, parent } = seen;
    items = item + 1;
    if (span && parent) parents.set(span, parent);
    const fragment = span && readMessageEvent(seen);
    if (fragment) pieces.push({ item, span, fragment });
    const [call] = fragment ? [] : receipt.sift([seen], readCall);
    const holdsWork = Boolean(call && isRecorded(call));
    if (call && (holdsWork || !isEvaluation(seen))) calls.push({ item, seen, call });
    if (isEvaluation(seen)) evaluations.push(...receipt.sift([seen], () => readEvaluation(seen, holdsWork)));
    refuseTooMany(evaluations, LIMITS.verdictsPerRequest, "evaluations");
  }

  const { outermost, links } = foldSteps(calls, parents);
  const recorded = outermost.filter(({ call }) => isRecorded(call));
  refuseTooMany(recorded, LIMITS.casesPerRequest, "cases");
  const cases = receipt.sift(recorded, ({ seen, call }) => toCase(seen, call));
  const withCase = new Set(recorded.map(({ item }) => item));
  for (const { item, seen, call } of outermost.filter(({ item }) => !withCase.has(item))) {
    if (!seen.failed && !LOGS_ITS_MESSAGES.test(seen.scope ?? "")) receipt.warn(NO_MESSAGES);
    const awaitsMessages = signal === "traces" && call.kind === "model" && call.input === null;
    if (awaitsMessages && seen.span) pieces.push({ item, span: seen.span, fragment: spanFragment(seen) });
  }
  const fragments = [...groupBy(pieces, ({ span }) => span).values()].map((own) => ({
    ...own[0]!,
    fragment: mergeFragments(own.map(({ fragment }) => fragment)),
  }));
  return { signal, items, cases, evaluations, fragments, links, receipt };
}

/**
 * Leaves out the steps of a run, so that one call makes one case. An evaluation of the step that gave the answer is one
 * of the run, so that step is linked to it. A step that only called a tool is not.
 */
function foldSteps(calls: SeenCall[], parents: Map<string, string>) {
  const runs = new Set(
    calls.filter(({ call }) => call.kind === "run" && isRecorded(call)).map(({ seen }) => seen.span),
  );
  function enclosing({ seen, call }: SeenCall) {
    if (call.kind === "step") return seen.parent;
    if (call.kind === "run" || ownAttribute(seen, "case_id") !== undefined) return undefined;
    let above = seen.parent;
    for (let depth = 0; above && depth < MOST_ANCESTORS; depth++, above = parents.get(above)) {
      if (runs.has(above)) return above;
    }
    return undefined;
  }
  const outermost: SeenCall[] = [];
  const links: SpanLink[] = [];
  for (const it of calls) {
    const parent = enclosing(it);
    if (!parent && it.call.kind !== "step") outermost.push(it);
    if (!parent || callsTool(it.call.output)) continue;
    links.push(...usableIds([it.seen.span, it.call.responseId]).map((name) => ({ name, parent })));
  }
  return { outermost, links };
}

function refuseTooMany(items: unknown[], most: number, what: string) {
  if (items.length <= most) return;
  throw tooLarge(`A request may hold ${most.toLocaleString("en")} ${what}. Send smaller batches.`);
}
