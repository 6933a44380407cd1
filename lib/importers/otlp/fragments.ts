import { z } from "zod";
import { canonicalJson } from "@/lib/common/json";
import { asRecord, asRecords, type Cells } from "../row";
import { structured, withoutNulls, withoutReasoning } from "./messages";
import { readCall, toCase, type TracedCase } from "./read-case";
import type { Observation } from "./records";
import { NO_MESSAGES, type Receipt } from "./receipt";

// OpenTelemetry's own OpenAI instrumentations send a call in pieces: its messages as log records, and its model and
// response id on a span. Spans and logs travel apart, so the pieces come in several requests and in any order.

const cellsSchema = z.record(z.string(), z.unknown());

/** What one request held of one call. */
export const fragmentSchema = z.object({
  input: z.array(z.unknown()),
  output: z.array(z.unknown()),
  span: z
    .object({
      attributes: cellsSchema,
      resource: cellsSchema,
      endedAt: z.number().optional(),
      latencyMs: z.number().optional(),
      failed: z.boolean().optional(),
    })
    .optional(),
});
export type Fragment = z.infer<typeof fragmentSchema>;
export type TracedFragment = { item: number; span: string; fragment: Fragment };

const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** The messages in a log record that holds only a part of its call. */
export function readMessageEvent({ name, body, attributes }: Observation): Fragment | null {
  if (!body) return null;
  const [, role] = MESSAGE_EVENT.exec(name) ?? [];
  if (role) {
    const { id, ...message } = body;
    return { input: [withoutNulls({ role, ...message, tool_call_id: id })], output: [] };
  }
  if (name === "gen_ai.choice") {
    return { input: [], output: [withoutNulls({ role: "assistant", ...asRecord(body.message) })] };
  }
  const input = asRecords(structured(attributes["gen_ai.input.messages"]));
  const output = asRecords(structured(attributes["gen_ai.output.messages"]));
  return input.length > 0 !== output.length > 0 ? { input, output } : null;
}

/** The span of a model call that holds no messages itself. */
export const spanFragment = ({ attributes, resource, at, latencyMs, failed }: Observation): Fragment => ({
  input: [],
  output: [],
  span: { attributes, resource, endedAt: at?.getTime(), latencyMs, failed },
});

export const mergeFragments = (fragments: Fragment[]): Fragment => ({
  input: fragments.flatMap(({ input }) => input),
  output: fragments.flatMap(({ output }) => output),
  span: fragments.find(({ span }) => span)?.span,
});

/**
 * Whether a piece is an exporter's retry of one that is held. Where each message comes in a request of its own, the
 * same words after another's are a later turn, as when a user says "yes" twice. No turn follows the answer.
 */
export function isResent(piece: Fragment, held: Fragment[]) {
  const text = canonicalJson(piece);
  const at = held.findLastIndex((it) => canonicalJson(it) === text);
  if (at < 0) return false;
  const [turn, ...others] = asRecords(piece.input);
  const isLoneTurn = !others.length && !piece.output.length && (turn?.role === "user" || turn?.role === "assistant");
  const followsAnother = held.slice(at + 1).some(({ input }) => input.length);
  return !isLoneTurn || !followsAnother || held.some(({ output }) => output.length);
}

/** True once nothing more of the call is expected. Its span gives a finish reason for each choice. */
export function isWhole({ input, output, span }: Fragment) {
  if (!span || !input.length) return false;
  const reasons = span.attributes["gen_ai.response.finish_reasons"];
  const choices = Array.isArray(reasons) ? Math.max(1, reasons.length) : 1;
  return Boolean(span.failed) || asRecords(withoutReasoning(output)).length >= choices;
}

/** With content capture off, the events still come, with their roles and ids and nothing that was said. */
const saysSomething = ({ content, parts }: Cells) =>
  content != null ||
  asRecords(parts).some(({ type, id, call_id, name, ...said }) => Object.values(said).some((it) => it != null));

/** The case of a whole call. Null for one that failed or whose text was not recorded. */
export function assembleCase({ item, span, fragment }: TracedFragment, receipt: Receipt): TracedCase | null {
  const { attributes, resource, endedAt, latencyMs, failed } = fragment.span!;
  if (failed) return null;
  if (!asRecords(fragment.input).some(saysSomething)) {
    receipt.warn(NO_MESSAGES);
    return null;
  }
  const messages = { "gen_ai.input.messages": fragment.input, "gen_ai.output.messages": fragment.output };
  const at = endedAt === undefined ? undefined : new Date(endedAt);
  const seen = { item, name: "", span, resource, at, latencyMs, attributes: { ...attributes, ...messages } };
  const call = readCall(seen);
  return call && toCase(seen, call);
}
