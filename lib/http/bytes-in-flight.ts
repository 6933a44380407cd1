import { getHeapStatistics } from "node:v8";
import { entry } from "@/lib/common/collections";
import { LIMITS, SERVER_BUSY } from "@/lib/common/limits";
import { Problem } from "@/lib/common/problem";
import { ByteBudget, type Holder } from "./byte-budget";
import type { ApiRequest } from "./exchange";

// A body is counted twice over. While it arrives it is plain bytes, counted as they come, so a slow sender holds only
// what it has sent. Once whole it is parsed, and takes many times its size of the heap until it has been answered.

/** A body of this size is not counted: its connection's own buffers hold as much. */
export const UNCOUNTED_BYTES = 64 * 1024;
/** Bodies up to one case's size have budgets of their own, so they never queue behind batches. */
const SMALL_BYTES = LIMITS.caseBytes + UNCOUNTED_BYTES;
const HEAP_PER_BYTE = 16;
const WAIT_MS = 4_000;
const RETRY_AFTER_SECONDS = 2;

const heapShare = getHeapStatistics().heap_size_limit / HEAP_PER_BYTE;
/** The bytes of large bodies that are worked on at once. */
const WORKING_BYTES = Math.min(heapShare, 4 * LIMITS.requestBytes);

const SMALL = { arriving: new ByteBudget(WORKING_BYTES / 2), working: new ByteBudget(WORKING_BYTES / 2) };
const LARGE = { arriving: new ByteBudget(2 * WORKING_BYTES), working: new ByteBudget(WORKING_BYTES) };
const budgetsFor = (bytes: number) => (bytes <= SMALL_BYTES ? SMALL : LARGE);

/** Parsed, the three bytes of `{},` take as much of the heap as this many more of text. */
const BYTES_PER_CONTAINER = 5;
const [BRACE, BRACKET] = Buffer.from("{[");

function weightOf(body: Uint8Array): number {
  let containers = 0;
  for (const opening of [BRACE!, BRACKET!]) {
    for (
      let at = body.indexOf(opening);
      at >= 0 && containers < LIMITS.jsonContainers;
      at = body.indexOf(opening, at + 1)
    )
      containers++;
  }
  return body.length + BYTES_PER_CONTAINER * containers;
}

export const serverBusy = () =>
  new Problem(429, SERVER_BUSY, "The server is busy with other large requests. Try again shortly.", undefined, {
    "retry-after": `${RETRY_AFTER_SECONDS}`,
  });

/** What one request holds of the budgets. */
class Claim {
  private readonly arriving: Holder = { patienceMs: WAIT_MS };
  private readonly working: Holder = { patienceMs: WAIT_MS };
  private counted = 0;
  private budgets = SMALL;

  constructor(private readonly declaredBytes: number) {}

  /** Makes room for so many bytes in all, and a little more. `evict` is called if the sender then stalls. */
  async receive(bytes: number, evict: () => void) {
    if (bytes <= this.counted) return;
    const budgets = budgetsFor(Math.max(bytes, this.declaredBytes));
    const wanted = bytes + (budgets === SMALL ? UNCOUNTED_BYTES : 4 * UNCOUNTED_BYTES);
    const moves = budgets !== this.budgets;
    this.arriving.evict = undefined;
    if (!(await budgets.arriving.take(this.arriving, moves ? wanted : wanted - this.counted))) throw serverBusy();
    if (moves) this.budgets.arriving.release(this.arriving);
    [this.budgets, this.counted, this.arriving.evict] = [budgets, wanted, evict];
  }

  /** Waits for room to work on a whole body. */
  async admit(body: Uint8Array) {
    this.arriving.evict = undefined;
    if (!(await budgetsFor(body.length).working.take(this.working, weightOf(body)))) throw serverBusy();
    this.budgets.arriving.release(this.arriving);
  }

  release() {
    this.budgets.arriving.release(this.arriving);
    for (const { working } of [SMALL, LARGE]) working.release(this.working);
  }
}

const claims = new WeakMap<ApiRequest, Claim>();

export const claimOf = (request: ApiRequest) =>
  entry(claims, request, () => new Claim(Number(request.headers.get("content-length")) || 0));

/** Gives back what a request's body took. Whoever has a body read calls this once the request is answered. */
export function releaseBody(request: ApiRequest): void {
  claims.get(request)?.release();
  claims.delete(request);
}
