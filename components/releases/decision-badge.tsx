import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import { Badge, type BadgeProps } from "@/components/ui/badge";
import type { ReleaseDecision } from "@/lib/schemas/suite";

export const DECISIONS = {
  pass: { tone: "good", icon: CircleCheck, children: "Pass" },
  fail: { tone: "bad", icon: CircleX, children: "Fail" },
  incomplete: { tone: "warn", icon: CircleDashed, children: "Incomplete" },
} satisfies Record<ReleaseDecision, BadgeProps>;

export const DecisionBadge = ({ decision }: { decision: ReleaseDecision }) => <Badge {...DECISIONS[decision]} />;
