import { CircleArrowDown, CircleCheck, CircleDashed, CircleHelp, Clock } from "lucide-react";
import { Badge, type BadgeProps } from "./badge";

const STATUSES = {
  below: { tone: "bad", icon: CircleArrowDown, children: "Below the bar" },
  uncalibrated: { tone: "neutral", icon: CircleDashed, children: "Uncalibrated" },
  stale: { tone: "warn", icon: Clock, children: "Stale" },
  meets: { tone: "good", icon: CircleCheck, children: "Meets the bar" },
  inconclusive: { tone: "accent", icon: CircleHelp, children: "Inconclusive" },
} satisfies Record<string, BadgeProps>;

export function StatusBadge({ status }: { status: keyof typeof STATUSES }) {
  return <Badge {...STATUSES[status]} />;
}
