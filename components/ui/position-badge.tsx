import { Bot, Eye, Hand, UserCheck } from "lucide-react";
import { groupBy } from "@/lib/common/collections";
import { plural } from "@/lib/common/format";
import type { TaskSummary } from "@/lib/schemas/task";
import { Badge, type BadgeProps } from "./badge";

export const POSITIONS = {
  manual: { icon: Hand, children: "Manual", title: "manual: people do the work" },
  hitl: { icon: UserCheck, children: "Human in the loop", title: "hitl: a person approves each effect" },
  hotl: { icon: Eye, children: "Human on the loop", title: "hotl: effects go ahead while a person watches" },
  autonomous: { icon: Bot, children: "Autonomous", title: "autonomous: effects go ahead on the evaluators' word" },
} satisfies Record<string, BadgeProps>;

/** Where scopes stand apart, the lowest position alone would hide that some of the work goes ahead unasked. */
export function PositionBadges({ positions }: Pick<TaskSummary, "positions">) {
  const groups = [...groupBy(positions, (it) => it.position)];
  return groups.map(([position, places]) => {
    const { children: name, ...look } = POSITIONS[position];
    const where = places.length > 1 ? plural(places.length, "scope") : places[0]!.scope;
    return (
      <Badge key={position} {...look}>
        {groups.length > 1 ? `${name}: ${where}` : name}
      </Badge>
    );
  });
}
