import { can } from "@/lib/rules/permissions";
import type { Context } from "../operation";

export type Sight = {
  /** Whether the actor may read the gold and labels of single cases. */
  gold: boolean;
  /** The cases that the actor holds for review, of which only the content is shown. */
  held: Set<number>;
};

export async function sightOf({ actor }: Context): Promise<Sight> {
  return { gold: can(actor, "gold.read"), held: new Set() };
}
