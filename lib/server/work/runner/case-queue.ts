import type { Pending } from "./pending-cases";

type Scan = (after: number) => Promise<{ last: number | null; pending: Pending[] }>;

/** The most text that one batch may hold. */
const BATCH_BYTES = 8 * 1024 * 1024;

/** Cases in the order of their rows, with a cursor that never passes one whose verdict is not yet written. */
export class CaseQueue {
  private buffer: Pending[] = [];
  private readonly unwritten = new Set<number>();
  private scannedAll = false;

  constructor(
    private scanned: number,
    private readonly scan: Scan,
  ) {}

  get cursor() {
    const [first] = this.unwritten;
    return first === undefined ? this.scanned : first - 1;
  }

  /** True if the last scan found no more cases, and all earlier ones were taken. */
  get exhausted() {
    return this.scannedAll && !this.buffer.length;
  }

  get finished() {
    return this.exhausted && !this.unwritten.size;
  }

  /** The next cases, after at most one short scan of the database. An empty list does not mean that the queue is exhausted. */
  async take(most: number): Promise<Pending[]> {
    if (!this.buffer.length) {
      const { last, pending } = await this.scan(this.scanned);
      [this.scannedAll, this.scanned, this.buffer] = [last === null, last ?? this.scanned, pending];
      for (const { id } of pending) this.unwritten.add(id);
    }
    let [count, bytes] = [0, 0];
    while (count < Math.min(most, this.buffer.length) && bytes < BATCH_BYTES) bytes += this.buffer[count++]!.bytes;
    return this.buffer.splice(0, count);
  }

  settle(caseId: number) {
    this.unwritten.delete(caseId);
  }
}
