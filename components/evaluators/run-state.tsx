import { Archive, Hourglass, LoaderCircle, Pause, PencilLine, TriangleAlert } from "lucide-react";
import { Badge, type BadgeProps } from "@/components/ui/badge";
import type { RunnableView } from "@/lib/schemas/runnable";

const STATUSES: Partial<Record<RunnableView["status"], BadgeProps>> = {
  draft: { icon: PencilLine, children: "Draft" },
  archived: { icon: Archive, children: "Archived" },
  undeclared: { tone: "warn", icon: Hourglass, children: "Not in force" },
};

/** What sets an evaluator of the console's own apart from one that is registered and keeping up. */
export function RunState({ runnable: { status, paused, problem, run, training } }: { runnable: RunnableView }) {
  const badges: (BadgeProps | false | undefined)[] = [
    STATUSES[status],
    training?.status === "running" && { tone: "accent", icon: LoaderCircle, children: "Training" },
    training?.status === "failed" && { tone: "warn", icon: TriangleAlert, children: "Not trained" },
    paused && { tone: "warn", icon: Pause, children: "Paused" },
    !paused && !!problem && { tone: "bad", icon: TriangleAlert, children: "Stopped short" },
    !paused && !problem && run?.status === "running" && { tone: "accent", icon: LoaderCircle, children: "Running" },
  ];
  return badges.map((badge, at) => badge && <Badge key={at} {...badge} />);
}
