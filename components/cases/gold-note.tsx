import type { CaseGold } from "@/lib/schemas/case";

const CAUSES = {
  split: "The people who labelled it differ.",
  "hard-case":
    "A reviewer skipped it, or could not judge it. Another reviewer's label or an owner's ruling settles it.",
  challenge: "An owner challenged its gold. A blind read that agrees with the gold, or an owner's ruling, settles it.",
};

const RIGHTS = {
  independent: "",
  own: " You labelled it, but so did every other owner, if there is one. You may rule, and your ruling is marked.",
  barred: " You labelled this case, so another owner must rule on it.",
};

/** What a case's gold still waits for. */
export function GoldNote({ gold }: { gold: CaseGold | undefined }) {
  if (gold?.unconfirmed)
    return <p className="text-muted">This fail counts, but no second reviewer has confirmed it.</p>;
  if (!gold?.dispute) return null;
  return <p className="text-muted">{CAUSES[gold.dispute] + RIGHTS[gold.ruling ?? "independent"]}</p>;
}
