import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { LIMITS } from "@/lib/common/limits";
import type { Caller } from "./http";

/** `prepare` builds the request, and returns a function that sends it and gives the status of the answer. */
type OverLimit = { status: number; prepare(owner: Caller, task: string): () => Promise<number> };

const posted = (status: number, makeBody: () => string): OverLimit => ({
  status,
  prepare(owner, task) {
    const body = makeBody();
    return async () => {
      const answer = await owner.send("POST", `/tasks/${task}/cases`, body, { "content-type": "application/json" });
      await answer.arrayBuffer();
      return answer.status;
    };
  },
});

/** Declares its length and sends nothing: the refusal must not wait for the bytes. */
const declared = (path: (task: string) => string, type: string, length: number): OverLimit => ({
  status: 413,
  prepare: (owner, task) => async () => {
    const headers = { ...owner.credentials, "content-type": type, "content-length": length };
    const sent = request(`${owner.url}/api/v1${path(task)}`, { method: "POST", headers });
    sent.flushHeaders();
    const [answer] = (await once(sent, "response")) as [IncomingMessage];
    sent.on("error", () => {}).destroy();
    return answer.statusCode!;
  },
});

const aCase = (id: number, input = '"q"') => `{"id":"${id}","input":${input},"output":"a"}`;
const batch = (cases: string[]) => `{"cases":[${cases.join(",")}]}`;
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);

/** A request past each stated limit. */
export const overLimit: Record<string, OverLimit> = {
  "one case too many": posted(413, () =>
    batch(Array.from({ length: LIMITS.casesPerRequest + 1 }, (_, id) => aCase(id))),
  ),
  "ten million empty cases": posted(413, () => batch([`${"{},".repeat(10_000_000)}{}`])),
  "a case of over 1 MB": posted(413, () => batch([aCase(1, `"${"x".repeat(LIMITS.caseBytes)}"`)])),
  "a case of ten million empty objects": posted(413, () => batch([aCase(1, `[${"{},".repeat(10_000_000)}{}]`)])),
  "JSON one level too deep": posted(422, () => batch([aCase(1, nested(LIMITS.jsonDepth + 1))])),
  "JSON ten million deep": posted(422, () => batch([aCase(1, nested(10_000_000))])),
  "a request of over 32 MB": declared((task) => `/tasks/${task}/cases`, "application/json", LIMITS.requestBytes + 1),
  "a file of over 2 GB": declared(() => "/imports", "multipart/form-data; boundary=x", LIMITS.fileBytes + 2 ** 26),
};
