import { Card } from "@/components/ui/card";
import { Progress } from "@/components/ui/progress";
import { Term } from "@/components/ui/term";
import { formatBar, formatCount, plural } from "@/lib/common/format";
import type { View } from "./view";

const NEEDED = 20;

function Evidence({ claim, e, tuned }: { claim: string; e: number; tuned: boolean }) {
  const shown = e >= NEEDED && !tuned;
  return (
    <div>
      <div className="mb-1.5 flex flex-wrap justify-between gap-x-4">
        <span>{claim}</span>
        <span className="text-muted tabular-nums">
          <span className="text-fg font-medium">{shown ? "Shown" : "Not shown"}</span> · e-value{" "}
          {e >= 1000
            ? "over 1,000"
            : e < 0.1
              ? "under 0.1"
              : e >= NEEDED
                ? formatCount(e)
                : (Math.floor(e * 10) / 10).toFixed(1)}
        </span>
      </div>
      <Progress
        label={claim}
        value={Math.max(0, Math.log(e))}
        max={Math.log(NEEDED)}
        tone={shown ? "good" : "accent"}
      />
    </div>
  );
}

/** Why an interval over the bar is not yet "meets". */
export function EvidenceCard({ view: { judge, bars } }: { view: View }) {
  return (
    <Card
      title="Is it shown to meet the bar?"
      description={
        <>
          Each claim needs an <Term id="eValue">e-value</Term> of {NEEDED}.
        </>
      }
    >
      <div className="space-y-4">
        <Evidence
          claim={`Catches over ${formatBar(bars.minTpr)} of failures`}
          e={judge.eValues.tpr}
          tuned={judge.possiblyTuned}
        />
        <Evidence
          claim={`Passes over ${formatBar(bars.minTnr)} of good work`}
          e={judge.eValues.tnr}
          tuned={judge.possiblyTuned}
        />
        <p className="text-muted text-xs">
          This test is stricter than the interval, so that looking every day is safe. Open disputes count against the
          judge. A low e-value means “not shown yet”, not “bad”.
          {judge.possiblyTuned &&
            " These e-values are on labels that it may have been tuned to, and so show nothing yet."}
          {judge.olderGold > 0 &&
            judge.basis === "fresh" &&
            ` ${plural(judge.olderGold, "label")} came before this version was registered. It may have been tuned to those, so they are left out.`}
        </p>
      </div>
    </Card>
  );
}
