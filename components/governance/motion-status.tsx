import { CircleCheck, CircleX, History, Hourglass, Undo2, UserRoundCheck } from "lucide-react";
import { Badge, type BadgeProps } from "@/components/ui/badge";
import type { MotionStatus, MotionSummary } from "@/lib/schemas/motion";

const STATUSES = {
  open: { tone: "accent", icon: Hourglass, children: "Open" },
  approved: { tone: "good", icon: CircleCheck, children: "Approved" },
  rejected: { tone: "bad", icon: CircleX, children: "Rejected" },
  withdrawn: { tone: "neutral", icon: Undo2, children: "Withdrawn" },
  stale: { tone: "warn", icon: History, children: "Stale" },
} satisfies Record<MotionStatus, BadgeProps>;

export const KIND_NAMES: Record<MotionSummary["kind"], string> = {
  succession: "Handoff",
  lift: "Lifting a suspension",
  autonomy: "Promotion",
  worker: "Change of worker",
  declaration: "Change of declaration",
  policy: "Change of policy",
  rubric: "Change of rubric",
  suite: "Change of suite",
  mend: "Mending a mistake",
  void: "Voiding labels",
  demotion: "Demotion",
  fallback: "Fallback",
};

export function MotionBadges({ motion: { status, quorum, selfApproved } }: { motion: MotionSummary }) {
  return (
    <>
      <Badge {...STATUSES[status]}>{quorum ? STATUSES[status].children : "Took effect"}</Badge>
      {selfApproved && (
        <Badge tone="warn" icon={UserRoundCheck}>
          Self-approved
        </Badge>
      )}
    </>
  );
}
