import { isProblem } from "@/lib/common/problem";
import { FileFault } from "../row";

const MOST_CAUSES = 5;

export const NO_MESSAGES =
  "Some GenAI spans hold no input and output messages. Unless an event brings those, they make no case: turn on content capture.";

/** What the sender is told: which of its spans or log records were refused, wholly or in part, and why. */
export class Receipt {
  private readonly items = new Set<number>();
  /** The first few causes, by their message. */
  readonly causes = new Map<string, { kind: "refusal" | "warning"; count: number }>();

  warn(message: string) {
    this.note("warning", message);
  }

  reject(item: number, message: string) {
    this.items.add(item);
    this.note("refusal", message);
  }

  private note(kind: "refusal" | "warning", message: string) {
    const cause = this.causes.get(message);
    if (cause) cause.count++;
    else if (this.causes.size < MOST_CAUSES) this.causes.set(message, { kind, count: 1 });
  }

  get rejected() {
    return this.items.size;
  }

  /** The items for which `take` gives a value. One for which it throws a refusal is rejected. */
  sift<Item extends { item: number }, Taken>(items: Item[], take: (item: Item) => Taken): Taken[] {
    return items.flatMap((item) => {
      try {
        return [take(item)];
      } catch (error) {
        if (!(error instanceof FileFault) && !isProblem(error)) throw error;
        this.reject(item.item, error.message);
        return [];
      }
    });
  }

  /** Null if there is nothing to tell. */
  get partialSuccess() {
    const errorMessage = [...this.causes.keys()].join(" ").toWellFormed();
    return errorMessage ? { rejected: this.rejected, errorMessage } : null;
  }
}
