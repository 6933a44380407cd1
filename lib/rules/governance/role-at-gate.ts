import type { Position } from "@/lib/schemas/declaration";
import type { GovernedEvaluator } from "@/lib/schemas/governance";
import { isPastHitl } from "../declaration-change";

type Role = Pick<GovernedEvaluator, "technique" | "authority" | "suspended">;
type Placed = GovernedEvaluator["placements"][number];

/** What an evaluator's authority and placement together mean for a case. */
export function roleAtGate({ technique, authority, suspended }: Role, { position, placement }: Placed): string {
  if (suspended) return "It is suspended, so each case waits for a person.";
  if (technique === "human") return ofPeople(authority === "blocking" && placement === "blocking", position);
  if (authority === "advisory") return "Nothing. Its verdict is recorded and measured.";
  if (placement === "blocking") return "Its fail blocks the action. With no verdict, the case is held.";
  return `It runs after the action, so it stops nothing.${isPastHitl(position) ? " Too many fails demote the task." : ""}`;
}

function ofPeople(gates: boolean, position: Position) {
  if (gates) return "The action waits until a person passes the case.";
  return isPastHitl(position)
    ? "The action does not wait for them, unless the gate holds the case."
    : "Their labels measure the judges and the work.";
}
