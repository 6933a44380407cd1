import { Bot, Eye, Hand, UserCheck } from "lucide-react";
import { Badge, type BadgeProps } from "./badge";

export const POSITIONS = {
  manual: { icon: Hand, children: "Manual", title: "manual: people do the work" },
  hitl: { icon: UserCheck, children: "Human in the loop", title: "hitl: a person approves each effect" },
  hotl: { icon: Eye, children: "Human on the loop", title: "hotl: effects go ahead while a person watches" },
  autonomous: { icon: Bot, children: "Autonomous", title: "autonomous: effects go ahead on the evaluators' word" },
} satisfies Record<string, BadgeProps>;

export function PositionBadge({ position, where }: { position: keyof typeof POSITIONS; where?: string | null }) {
  const { children: name, ...look } = POSITIONS[position];
  return <Badge {...look}>{where ? `${name}: ${where}` : name}</Badge>;
}
