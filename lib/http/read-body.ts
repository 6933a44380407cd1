import { parseJson } from "@/lib/common/json";
import { LIMITS } from "@/lib/common/limits";
import { Problem, tooLarge } from "@/lib/common/problem";

/** The whole body, refused as soon as its header or its bytes pass the limit. */
export async function readBytes(request: Request, limit: number = LIMITS.requestBytes): Promise<Buffer<ArrayBuffer>> {
  const refusal = () => tooLarge(`This request may hold ${limit / 1024 / 1024} MB. Send it in parts.`);
  if (Number(request.headers.get("content-length")) > limit) throw refusal();
  const body = new ArrayBuffer(0, { maxByteLength: limit });
  // Cancelling the body would close the connection before the sender has read why.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    const size = body.byteLength;
    if (size + chunk.length > limit) throw refusal();
    body.resize(size + chunk.length);
    new Uint8Array(body).set(chunk, size);
  }
  return Buffer.from(body);
}

export async function readText(request: Request, limit?: number): Promise<string> {
  const bytes = await readBytes(request, limit);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Problem(400, "invalid_encoding", "The body is not UTF-8. Save it as UTF-8 and send it again.");
  } finally {
    // This frees it now, where the collector might wait for several more.
    bytes.buffer.resize(0);
  }
}

/** The depth limit is on a case's own JSON, which sits inside `{"cases": [{…}]}`. */
const ENVELOPE_DEPTH = 3;

/** An empty body reads as `{}`, so that a call whose fields are all optional needs none. */
export async function readJson(request: Request, limit?: number): Promise<unknown> {
  return parseJson((await readText(request, limit)) || "{}", LIMITS.jsonDepth + ENVELOPE_DEPTH);
}
