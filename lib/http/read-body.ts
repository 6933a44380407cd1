import { createGunzip } from "node:zlib";
import { parseJson } from "@/lib/common/json";
import { LIMITS, SERVER_BUSY } from "@/lib/common/limits";
import { isProblem, Problem, tooLarge } from "@/lib/common/problem";
import { claimOf, releaseBody, serverBusy, UNCOUNTED_BYTES } from "./bytes-in-flight";
import type { ApiRequest } from "./exchange";

type Bytes = Buffer<ArrayBuffer>;
type Chunks = AsyncIterator<Uint8Array>;

/** The whole body, refused as soon as its header or its bytes pass the limit, or if the server has no room for it. */
export async function readBytes(request: ApiRequest, limit: number = LIMITS.requestBytes): Promise<Bytes> {
  return admit(request, await receive(request, limit));
}

/** What a body in gzip unpacks to. It is counted as it is unpacked. */
export async function readGzip(request: ApiRequest): Promise<Bytes> {
  const limit = LIMITS.requestBytes;
  const packed = await receive(request, limit);
  const gunzip = createGunzip({ chunkSize: UNCOUNTED_BYTES }).end(packed);
  const refusal = () => tooLarge(`A request may unpack to ${limit / 2 ** 20} MB. Send smaller batches.`);
  const bytes = await collect(request, gunzip[Symbol.asyncIterator](), limit, refusal, packed.length).catch(
    (error: Error) => {
      gunzip.destroy();
      throw isProblem(error)
        ? error
        : new Problem(400, "invalid_encoding", `The body is not valid gzip: ${error.message}.`);
    },
  );
  return admit(request, bytes);
}

async function receive(request: ApiRequest, limit: number): Promise<Bytes> {
  const refusal = () => tooLarge(`This request may hold ${limit / 2 ** 20} MB. Send it in parts.`);
  if (Number(request.headers.get("content-length")) > limit) throw refusal();
  const chunks = request.body;
  if (!chunks) return Buffer.alloc(0);
  try {
    return await collect(request, chunks, limit, refusal);
  } catch (error) {
    releaseBody(request);
    if (isProblem(error) && error.code === SERVER_BUSY) await discard(chunks, limit);
    throw error;
  }
}

/** Joins chunks, within the budget of bytes in flight. The request holds `besides` already. */
async function collect(request: ApiRequest, chunks: Chunks, limit: number, refusal: () => Problem, besides = 0) {
  const first: Uint8Array[] = [];
  let size = 0;
  while (size <= UNCOUNTED_BYTES) {
    const { done, value } = await chunks.next();
    if (done) return Buffer.concat(first);
    if ((size += value.length) > limit) throw refusal();
    first.push(value);
  }
  const body = new ArrayBuffer(0, { maxByteLength: limit });
  let interrupt = () => {};
  const evict = () => interrupt();
  const next = () =>
    new Promise<IteratorResult<Uint8Array, undefined>>((resolve, reject) => {
      interrupt = () => reject(serverBusy());
      chunks.next().then(resolve, reject);
    });
  try {
    for (let chunk: Uint8Array | undefined = Buffer.concat(first); chunk; chunk = (await next()).value) {
      const at = body.byteLength;
      if (at + chunk.length > limit) throw refusal();
      await claimOf(request).receive(besides + at + chunk.length, evict);
      body.resize(at + chunk.length);
      new Uint8Array(body).set(chunk, at);
    }
  } catch (error) {
    body.resize(0);
    throw error;
  }
  return Buffer.from(body);
}

async function admit(request: ApiRequest, bytes: Bytes): Promise<Bytes> {
  try {
    if (bytes.length > UNCOUNTED_BYTES) await claimOf(request).admit(bytes);
    else releaseBody(request);
    return bytes;
  } catch (error) {
    free(bytes);
    throw error;
  }
}

const SILENCE_MS = 1_000;

/** Many senders read no answer until they have sent everything. One that has fallen silent is not waited for. */
async function discard(chunks: Chunks, limit: number) {
  for (let left = limit; left > 0;) {
    const chunk = await new Promise<Uint8Array | undefined>((resolve) => {
      const timer = setTimeout(() => resolve(undefined), SILENCE_MS);
      const end = (value?: Uint8Array) => (clearTimeout(timer), resolve(value));
      chunks.next().then(
        ({ value }) => end(value),
        () => end(),
      );
    });
    if (!chunk) return;
    left -= chunk.length;
  }
}

/** Frees a large body now, where the collector might wait for several more. */
function free({ buffer }: Bytes) {
  if (buffer.resizable) buffer.resize(0);
}

export async function readText(request: ApiRequest, limit?: number): Promise<string> {
  const bytes = await readBytes(request, limit);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Problem(400, "invalid_encoding", "The body is not UTF-8. Save it as UTF-8 and send it again.");
  } finally {
    free(bytes);
  }
}

/** The depth limit is on a case's own JSON, which sits inside `{"cases": [{…}]}`. */
const ENVELOPE_DEPTH = 3;

/** An empty body reads as `{}`, so that a call whose fields are all optional needs none. */
export async function readJson(request: ApiRequest, limit?: number, envelopeDepth = ENVELOPE_DEPTH): Promise<unknown> {
  return parseJson((await readText(request, limit)) || "{}", LIMITS.jsonDepth + envelopeDepth);
}
