"use client";

import { ArrowRight } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { useMotions } from "@/lib/queries/governance";
import { useApiQuery } from "@/lib/queries/hooks";
import type { MotionSummary } from "@/lib/schemas/motion";
import type { Facts } from "@/lib/schemas/motion-evidence";

/** What a motion would do to one judge, or null if it is about others. */
function fateOf(facts: Facts, evaluator: string) {
  if (facts.kind !== "succession" && facts.kind !== "lift") return null;
  if (facts.candidate.key === evaluator)
    return facts.kind === "lift" ? "lift this judge's suspension" : "let this judge stop actions";
  const isReplaced = facts.kind === "succession" && facts.incumbents.some(({ key }) => key === evaluator);
  return isReplaced ? `hand this judge's authority to ${evaluatorName(facts.candidate.key)}` : null;
}

function OneMotion({ motion, evaluator }: { motion: MotionSummary; evaluator: string }) {
  const { id, proposer, approvals, quorum, awaitsYou } = motion;
  const facts = useApiQuery("GET /motions/{id}", { id: String(id) }).data?.evidence.facts;
  const fate = facts && fateOf(facts, evaluator);
  if (!fate) return null;
  return (
    <Notice
      tone="accent"
      title={`Motion ${id} would ${fate}`}
      action={
        <ButtonLink variant={awaitsYou ? "primary" : "secondary"} icon={ArrowRight} href={`/motions/${id}`}>
          {awaitsYou ? "Decide" : "Read"} motion {id}
        </ButtonLink>
      }
    >
      {proposer.name} proposed it. It has {approvals} of {plural(quorum, "approval")}.
    </Notice>
  );
}

/** Each open motion that would give a judge authority or take it away. `evaluator` is its key. */
export function OpenMotionNotice({ task, evaluator }: { task: string; evaluator: string }) {
  return useMotions({ task, open: true })
    .data?.filter(({ kind }) => kind === "succession" || kind === "lift")
    .map((motion) => <OneMotion key={motion.id} motion={motion} evaluator={evaluator} />);
}
