import { Card } from "@/components/ui/card";
import { plural } from "@/lib/common/format";
import { judgesIn } from "@/lib/rules/governance/forecast";
import { CheckList } from "../check-list";
import { Fold } from "../fold";
import { ClassComparison } from "./class-comparison";
import { Differences } from "./differences";
import { DeclarationDiff } from "./evidence";
import { JudgeComparison } from "./judge-comparison";
import { DecisionRecord } from "./record";
import type { Decision } from "./view";

function Figures({ motion }: Decision) {
  const { facts } = motion.evidence;
  const judges = judgesIn(facts);
  const isOfJudge = "candidate" in facts;
  const role = (at: number) =>
    facts.kind === "fallback" ? "Came before" : isOfJudge && !at ? "Proposed" : "Has authority";
  return (
    <>
      <JudgeComparison
        motion={motion}
        title={facts.kind === "worker" ? "Against people's labels, on this worker's cases" : "Against people's labels"}
        entrants={judges.map((judge, at) => ({ judge, role: role(at) }))}
      />
      {facts.kind === "succession" &&
        facts.incumbents.map((incumbent) => (
          <Differences key={incumbent.key} motion={motion} candidate={facts.candidate} incumbent={incumbent} />
        ))}
      {isOfJudge && <ClassComparison motion={motion} graders={judges} />}
    </>
  );
}

/** What an auditor or a doubter opens. A printed page has all of it. */
export function Details({ motion }: Decision) {
  const { checks, evidence } = motion;
  const title = `${plural(checks.length, "check")} met when it was proposed`;
  return (
    <div className="min-w-0 space-y-2 print:space-y-4">
      {evidence.proposal && checks.length > 0 && (
        <Fold title="The checks" hint={title}>
          <Card title="No one can override a check" description="They are run again at the last approval.">
            <CheckList checks={checks} />
          </Card>
        </Fold>
      )}
      {judgesIn(evidence.facts).length > 0 && (
        <Fold title="Details" hint="Each judge's rates against the bar">
          <Figures motion={motion} />
        </Fold>
      )}
      <Fold title="The record" hint="Hashes, ledger entries and the frozen evidence">
        {evidence.facts.kind !== "declaration" && <DeclarationDiff motion={motion} />}
        <DecisionRecord motion={motion} />
      </Fold>
    </div>
  );
}
