import { withRightOfWay } from "@/lib/common/give-way";
import { stringifyJson } from "@/lib/common/json";
import { isProblem, Problem } from "@/lib/common/problem";
import { reaches } from "@/lib/rules/permissions";
import { parseInput } from "@/lib/schemas/faults";
import { demand, type OpenContext } from "@/lib/server/core/access/operation";
import { noSuchTask } from "@/lib/server/core/tasks/find-task";
import { isCancelled } from "@/lib/server/platform/db/cancellation";
import { outageOf } from "@/lib/server/platform/db/outage";
import { withPriority } from "@/lib/server/platform/db/priority";
import { actOnce } from "@/lib/server/platform/idempotency/keyed-requests";
import { log } from "@/lib/server/platform/log/log";
import { observeRequest, type RequestFacts } from "@/lib/server/platform/metrics/request-metrics";
import { releaseBody } from "./bytes-in-flight";
import type { Answer, ApiRequest } from "./exchange";
import { idempotencyKeyOf, keyedRequest } from "./idempotency";
import { identify } from "./identify";
import { matchRoute } from "./match-route";
import { priorityOf } from "./priority";
import { readJson } from "./read-body";
import type { Route } from "./route";

const FAILURES = {
  internal: [500, "internal", "Something went wrong on the server. Its log says what."],
  "database-away": [503, "database_unavailable", "The database is not answering. Try again shortly."],
  "disk-full": [507, "disk_full", "The server's disk is full. Try again once there is room."],
} as const;

/** No one hears this status. It is for the log and the metrics, where nginx has made it the custom. */
const CALLER_LEFT = 499;
/** A wait that was ended, or a body that broke off. */
const isAbort = (error: unknown) =>
  error instanceof Error && (error.name === "AbortError" || error.message === "aborted");

/** Answers one API request: match, identify, permit, parse, call the use case, answer. */
export async function serve(routes: Route[], context: OpenContext, request: ApiRequest): Promise<Answer> {
  const start = performance.now();
  const facts: RequestFacts = { route: "unmatched" };
  const response = await withRightOfWay(respond(routes, context, request, facts));
  observeRequest(facts, response.status, performance.now() - start);
  return response;
}

async function respond(
  routes: Route[],
  context: OpenContext,
  request: ApiRequest,
  facts: RequestFacts,
): Promise<Answer> {
  let writer: Route["writer"];
  const refuse = (error: { code: string; message: string; details?: unknown }, status: number, headers = {}) =>
    writer?.refuse?.(error, { status, headers }, request) ?? json(stringifyJson({ error }), status, headers);
  try {
    const url = new URL(request.url);
    const { route, params } = matchRoute(routes, request.method, url.pathname);
    facts.route = `${route.method} ${route.path}`;
    writer = route.writer;
    const prioritise = <Result>(work: () => Result) => withPriority(priorityOf(route), work);
    const run = await prioritise(() => admit(route, params.task, context, request, facts));
    const key = idempotencyKeyOf(route, request);
    const input = { ...readQuery(route, url), ...(await readBody(route, request)), ...params };
    if (writer) return writer.write(await run(input), request);
    const act = (given: object) => run(given).then((answer) => (answer == null ? null : stringifyJson(answer)));
    if (!key) return json(await prioritise(() => act(input)), route.status ?? 200);
    const keyed = keyedRequest(route, key, facts.actor, input);
    const { answer, replayed } = await prioritise(() =>
      actOnce(context.db, context.now, keyed.request, () => act(keyed.input)),
    );
    return json(answer, route.status ?? 200, replayed ? { "idempotent-replayed": "true" } : {});
  } catch (error) {
    if (isProblem(error)) {
      const { status, code, message, details, headers } = error;
      facts.code = code;
      return refuse({ code, message, details }, status, headers);
    }
    if (isCancelled() || (context.signal?.aborted && isAbort(error)))
      return new Response(null, { status: CALLER_LEFT });
    log.error({ err: error, route: facts.route }, "request failed");
    const [status, code, message] = FAILURES[outageOf(error) ?? "internal"];
    return refuse({ code, message }, status);
  } finally {
    releaseBody(request);
  }
}

/** The use case makes these checks too. Making them here as well spares reading the body of a refused request. */
async function admit(
  { operation }: Route,
  task: string | undefined,
  context: OpenContext,
  request: ApiRequest,
  facts: RequestFacts,
) {
  if (operation.permission === null) return (input: object) => operation(context, input);
  const actor = await identify(context, request);
  facts.actor = `${actor.kind}:${actor.id}`;
  demand(actor, operation.permission);
  if (task !== undefined && !reaches(actor, task)) throw noSuchTask(task);
  return (input: object) => operation({ ...context, actor }, input);
}

function readQuery({ query }: Route, url: URL) {
  const given = [...url.searchParams].filter(([, value]) => value !== "");
  const withNul = given.find(([, value]) => value.includes("\0"));
  if (withNul) throw new Problem(400, "invalid_input", `The parameter ${withNul[0]} holds a NUL.`);
  return query && parseInput(query, Object.fromEntries(given));
}

async function readBody({ reader, body, envelopeDepth }: Route, request: ApiRequest) {
  return reader ? reader.read(request) : body && parseInput(body, await readJson(request, undefined, envelopeDepth));
}

function json(body: string | null, status: number, given?: Record<string, string>): Answer {
  const headers = { "content-type": "application/json; charset=utf-8", "cache-control": "no-store", ...given };
  return body === null
    ? { status: 204, headers: Object.entries(given ?? {}), body }
    : { status, headers: Object.entries(headers), body };
}
