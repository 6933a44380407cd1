import { PauseCircle, ShieldCheck } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import type { GraderCalibration } from "@/lib/schemas/calibration";

/** Shown only for a grader that has power, or has had it taken away. */
export function AuthorityBadge({ grader }: { grader: Pick<GraderCalibration, "authority" | "suspended"> }) {
  if (grader.suspended) {
    return (
      <Badge tone="bad" icon={PauseCircle}>
        Suspended
      </Badge>
    );
  }
  return grader.authority === "blocking" && <Badge icon={ShieldCheck}>Blocking</Badge>;
}
