import type { Pending } from "./pending-cases";

type Scan = (after: number) => Promise<{ last: number | null; pending: Pending[] }>;

/** The most text that one batch may hold. */
const BATCH_BYTES = 8 * 1024 * 1024;

/** Cases in the order of their rows, with a cursor that never passes one whose verdict is not yet written. */
export class Feed {
  private queue: Pending[] = [];
  private readonly unwritten = new Set<number>();
  private dry = false;

  constructor(
    private scanned: number,
    private readonly scan: Scan,
  ) {}

  get cursor() {
    const [first] = this.unwritten;
    return first === undefined ? this.scanned : first - 1;
  }

  /** True if the last look found nothing more to look at. */
  get exhausted() {
    return this.dry && !this.queue.length;
  }

  get finished() {
    return this.exhausted && !this.unwritten.size;
  }

  /** The next cases, after at most one short look at the database. None does not mean that the feed is exhausted. */
  async take(most: number): Promise<Pending[]> {
    if (!this.queue.length) {
      const { last, pending } = await this.scan(this.scanned);
      [this.dry, this.scanned, this.queue] = [last === null, last ?? this.scanned, pending];
      for (const { id } of pending) this.unwritten.add(id);
    }
    let [count, bytes] = [0, 0];
    while (count < Math.min(most, this.queue.length) && bytes < BATCH_BYTES) bytes += this.queue[count++]!.bytes;
    return this.queue.splice(0, count);
  }

  settle(caseId: number) {
    this.unwritten.delete(caseId);
  }
}
