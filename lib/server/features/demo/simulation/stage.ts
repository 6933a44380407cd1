import type { Person } from "@/lib/rules/permissions";
import type { Context } from "@/lib/server/core/access/operation";

export const PROPERTY = "reply_quality";

export const JUDGES = {
  /** Good until 21 days ago, when it starts to miss failures. */
  first: `${PROPERTY}:llm_judge:judge-v1`,
  /** Good throughout. */
  second: `${PROPERTY}:llm_judge:judge-v2`,
  /** Cheap and middling. For the last 21 days it abstains on most billing cases. */
  classifier: `${PROPERTY}:classifier:fast-v1`,
  /** An exact check, which fails a reply that asks for a card number. */
  cardCheck: "no_card_request:deterministic:1",
} as const;

/** The simulated people. No one can sign in as them. */
export type Cast = Record<"owner" | "governor" | "firstReviewer" | "secondReviewer", Person>;

/** What a beat is played with. `as(person)` is the context for a use case, with the clock at the beat's time. */
export type Stage = {
  cast: Cast;
  as: (person: Person) => Context;
  random: () => number;
  /** What is wrong with each case that truly fails, by its id. */
  faults: Map<string, { tag: string; why: string }>;
};

/** One thing that happened in the demo's history. The beats of all stories are played from the oldest on. */
export type Beat = { daysAgo: number; play: (stage: Stage) => Promise<unknown> };
