/** OTLP/JSON by hand, for what an SDK would not send. */

const anyValue = (value) => {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "number") return Number.isInteger(value) ? { intValue: `${value}` } : { doubleValue: value };
  return value;
};
const keyValues = (attributes) => Object.entries(attributes).map(([key, value]) => ({ key, value: anyValue(value) }));

const TRACE = "5b8efff798038103d269b633813fc60c";
const spanId = (n) => n.toString(16).padStart(16, "0");
export const idOf = (n) => `${TRACE}-${spanId(n)}`;
export const nanos = (time) => `${new Date(time).getTime()}000000`;
export const said = (role, content) => [{ role, parts: [{ type: "text", content }] }];

export const span = (n, attributes = {}, fields = {}) => ({
  traceId: TRACE,
  spanId: spanId(n),
  endTimeUnixNano: nanos("2026-06-01T10:00:00Z"),
  attributes: keyValues(attributes),
  ...fields,
});

export const chatSpan = (n, attributes = {}, fields = {}) =>
  span(
    n,
    {
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": JSON.stringify(said("user", `question ${n}`)),
      "gen_ai.output.messages": JSON.stringify(said("assistant", `answer ${n}`)),
      ...attributes,
    },
    fields,
  );

/** The attributes of an evaluation, less those that are not given. */
export function evaluated({ name = "a", label, score, reason, ...rest }) {
  const given = { name, "score.label": label, "score.value": score, explanation: reason };
  const named = Object.entries(given).flatMap(([key, it]) =>
    it === undefined ? [] : [[`gen_ai.evaluation.${key}`, it]],
  );
  return { ...Object.fromEntries(named), ...rest };
}

/** A log record on span `n`, or on none. */
export const result = (n, evaluation, fields = {}) => ({
  ...(n && { traceId: TRACE, spanId: spanId(n) }),
  eventName: "gen_ai.evaluation.result",
  timeUnixNano: nanos("2026-06-01T11:00:00Z"),
  attributes: keyValues(evaluated(evaluation)),
  ...fields,
});

export const traces = (spans, resource = {}, name = "test") => ({
  resourceSpans: [{ resource: { attributes: keyValues(resource) }, scopeSpans: [{ scope: { name }, spans }] }],
});
export const logs = (logRecords, resource = {}) => ({
  resourceLogs: [{ resource: { attributes: keyValues(resource) }, scopeLogs: [{ logRecords }] }],
});
