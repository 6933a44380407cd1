import { PauseCircle, ShieldCheck } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import type { JudgeCalibration } from "@/lib/schemas/calibration";

/** Shown only for a judge that has power, or has had it taken away. */
export function AuthorityBadge({ judge }: { judge: Pick<JudgeCalibration, "authority" | "suspended"> }) {
  if (judge.suspended) {
    return (
      <Badge tone="bad" icon={PauseCircle}>
        Suspended
      </Badge>
    );
  }
  return judge.authority === "blocking" && <Badge icon={ShieldCheck}>Blocking</Badge>;
}
