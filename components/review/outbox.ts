import type { GivenLabel } from "@/lib/schemas/review";

export type Errand = { id: string; assignment: number; action: "label" | "skip" | "undo"; labels?: GivenLabel[] };

/** What a person did and the server has yet to confirm, in order. The browser keeps it through a reload or a crash. */
export class Outbox {
  readonly errands: Errand[];
  private readonly prefix: string;
  private stamp = 0;

  constructor(userId: string) {
    this.prefix = `touchstone.review.${userId}.`;
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    this.errands = keys.sort().map((key) => JSON.parse(localStorage.getItem(key)!) as Errand);
  }

  add(errand: Omit<Errand, "id">) {
    this.stamp = Math.max(Date.now(), this.stamp + 1);
    const id = `${this.stamp}.${errand.assignment}`;
    localStorage.setItem(this.prefix + id, JSON.stringify({ ...errand, id }));
    this.errands.push({ ...errand, id });
  }

  removeFirst() {
    localStorage.removeItem(this.prefix + this.errands.shift()!.id);
  }
}
