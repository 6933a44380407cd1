import OpenAI, { APIConnectionTimeoutError, APIError } from "openai";
import type { ChatCompletion, ChatCompletionCreateParamsNonStreaming } from "openai/resources/chat/completions";
import { unseal } from "./seal";

export type Reachable = {
  name: string;
  url: string;
  sealedSecret: string | null;
  timeoutSeconds: number;
  retries: number;
};

type Usage = { input: number; output: number };

type Reply = {
  /** Null if the call may have been billed and the endpoint did not say for what. */
  usage: Usage | null;
} & ({ text: string } | { fault: string; /** True if no other case would fare better. */ misconfigured?: boolean });

/** The library's time-out ends when the headers arrive. Reading the body here brings a stalled reply under it too. */
const fetchWhole: typeof fetch = async (url, init) => {
  const response = await fetch(url, { ...init, redirect: "manual" });
  const body = await response.arrayBuffer();
  return new Response(body.byteLength ? body : null, response);
};

/**
 * Makes a client for an endpoint. The function that it gives never throws, and nothing that it returns holds the
 * secret.
 */
export function connect(endpoint: Reachable) {
  const secret = endpoint.sealedSecret && unseal(endpoint.sealedSecret);
  // The library would otherwise take a key, an organization and a log level from the environment.
  const client = new OpenAI({
    baseURL: endpoint.url,
    apiKey: secret ?? "none",
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: { Authorization: secret && `Bearer ${secret}` },
    logLevel: "off",
    timeout: Math.round(endpoint.timeoutSeconds * 1000),
    maxRetries: endpoint.retries,
    fetch: fetchWhole,
  });
  const redact = (text: string) => (secret ? text.replaceAll(secret, "[secret]") : text);

  return async (request: ChatCompletionCreateParamsNonStreaming): Promise<Reply & { latencyMs: number }> => {
    const started = performance.now();
    const answer = await client.chat.completions
      .create(request)
      .then(readCompletion, (error) => readFailure(error, endpoint));
    const latencyMs = Math.round(performance.now() - started);
    if ("text" in answer) return { ...answer, text: redact(answer.text), latencyMs };
    return { ...answer, fault: redact(answer.fault).slice(0, 500), latencyMs };
  };
}

/** The library checks nothing of a reply's shape. */
function readCompletion(completion: Partial<ChatCompletion> | null): Reply {
  const { prompt_tokens: input, completion_tokens: output } = completion?.usage ?? {};
  const usage = [input, output].every((it) => Number.isInteger(it) && it! >= 0 && it! < 1e9)
    ? { input: input!, output: output! }
    : null;
  const { message, finish_reason: ending } = completion?.choices?.[0] ?? {};
  if (message?.refusal) return { usage, fault: `The judge refused: ${message.refusal}` };
  if (ending === "length") return { usage, fault: "The judge's reply was cut off at its limit of tokens." };
  if (ending === "content_filter") return { usage, fault: "The endpoint's content filter withheld the reply." };
  if (typeof message?.content !== "string") return { usage, fault: "The endpoint's reply holds no message." };
  return { usage, text: message.content };
}

function readFailure(error: Error, { name, timeoutSeconds }: Reachable): Reply {
  if (error instanceof APIConnectionTimeoutError)
    return { usage: null, fault: `${name} did not answer within ${timeoutSeconds} s.` };
  if (!(error instanceof APIError)) return { usage: null, fault: `The reply of ${name} is not JSON.` };
  const usage = { input: 0, output: 0 };
  if (error.status === undefined) return { usage, fault: `The connection to ${name} failed.` };
  // The body of a 401 often quotes part of the key, so it is not passed on.
  if (error.status === 401) return { usage, fault: `${name} refused its secret (401).`, misconfigured: true };
  return { usage, fault: `${name} answered ${error.message}`, misconfigured: error.status === 404 };
}
