import { Bot, Eye, Hand, UserCheck } from "lucide-react";
import { groupBy } from "@/lib/common/collections";
import { plural } from "@/lib/common/format";
import { positionTitle } from "@/lib/rules/plain-names";
import type { TaskSummary } from "@/lib/schemas/task";
import { Badge, type BadgeProps } from "./badge";

export const POSITIONS = {
  manual: { icon: Hand, title: "manual" },
  hitl: { icon: UserCheck, title: "hitl, or human in the loop" },
  hotl: { icon: Eye, title: "hotl, or human on the loop" },
  autonomous: { icon: Bot, title: "Actions go ahead on the evaluators' word" },
} satisfies Record<string, BadgeProps>;

/** Where scopes stand apart, the lowest position alone would hide that some of the work goes ahead unasked. */
export function PositionBadges({ positions }: Pick<TaskSummary, "positions">) {
  const groups = [...groupBy(positions, (it) => it.position)];
  return groups.map(([position, places]) => {
    const name = positionTitle(position);
    const where = places.length > 1 ? plural(places.length, "scope") : places[0]!.scope;
    return (
      <Badge key={position} {...POSITIONS[position]}>
        {groups.length > 1 ? `${name}: ${where}` : name}
      </Badge>
    );
  });
}
