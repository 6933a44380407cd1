import Link from "next/link";
import { stringify } from "yaml";
import { MendingEvidence } from "@/components/mending/mending-evidence";
import { SuiteDiff } from "@/components/releases/suite-diff";
import { toYaml } from "@/components/tasks/declaration-card";
import { Card } from "@/components/ui/card";
import { stateAfter } from "@/lib/rules/governance/briefing";
import { newRubricSchema, type NewRubric } from "@/lib/schemas/rubric";
import { PolicyChangeTable } from "../policy-change";
import { TextDiff } from "../text-diff";
import { ClassComparison } from "./class-comparison";
import { Differences } from "./differences";
import { JudgeComparison } from "./judge-comparison";
import { Impact } from "./impact";
import type { Decision } from "./view";
import { WorkerEvidence } from "./worker-evidence";

const rubricYaml = (rubric: NewRubric | null) => (rubric ? stringify(newRubricSchema.parse(rubric)) : "");

/** What a motion rests on, which depends on its kind. */
export function Evidence(decision: Decision) {
  const { facts, basis } = decision.motion.evidence;
  switch (facts.kind) {
    case "succession":
    case "lift": {
      const { candidate } = facts;
      const incumbents = facts.kind === "succession" ? facts.incumbents : [];
      const graders = [candidate, ...incumbents];
      const entrants = graders.map((judge) => ({ judge, role: judge === candidate ? "Candidate" : "Incumbent" }));
      return (
        <>
          <JudgeComparison {...decision} title="Against people's labels" entrants={entrants} />
          <Impact {...decision} graders={graders} />
          {incumbents.map((incumbent) => (
            <Differences key={incumbent.key} {...decision} {...{ candidate, incumbent }} />
          ))}
          <ClassComparison {...decision} graders={graders} />
        </>
      );
    }
    case "autonomy":
    case "worker":
      return (
        <>
          <WorkerEvidence {...decision} facts={facts} />
          {facts.kind === "autonomy" && <Impact {...decision} graders={facts.graders} />}
          <JudgeComparison
            {...decision}
            title={facts.kind === "worker" ? "The blocking graders, on its cases" : "The graders that guard it"}
            entrants={facts.graders.map((judge) => ({ judge, role: "Blocking" }))}
          />
        </>
      );
    case "fallback": {
      const entrants = facts.predecessor ? [{ judge: facts.predecessor, role: "Predecessor" }] : [];
      return <JudgeComparison {...decision} title="Its predecessor" entrants={entrants} />;
    }
    case "policy":
      return (
        <Card title="The policy">
          <PolicyChangeTable policy={basis.policy} change={facts.change} />
        </Card>
      );
    case "rubric":
      return (
        <Card title="The rubric">
          <TextDiff before={rubricYaml(facts.current)} after={rubricYaml(facts.rubric)} />
        </Card>
      );
    case "suite":
      return (
        <Card title="The suite">
          <SuiteDiff before={facts.inForce} after={facts.next} />
        </Card>
      );
    case "mend":
      return <MendingEvidence facts={facts} />;
    case "void":
      return (
        facts.decisions.length > 0 && (
          <Card title="Decisions that cited these labels" description="They stand, and their evidence stays frozen.">
            <ul className="flex flex-wrap gap-x-4">
              {facts.decisions.map((id) => (
                <li key={id}>
                  <Link className="link" href={`/motions/${id}`}>
                    Motion {id}
                  </Link>
                </li>
              ))}
            </ul>
          </Card>
        )
      );
    case "declaration":
    case "demotion":
      return null;
  }
}

export function DeclarationDiff({ motion: { evidence } }: Decision) {
  const { status, declaration: before } = evidence.basis;
  const after = stateAfter(evidence).declaration;
  const isFirst = status === "pending" && evidence.facts.kind === "declaration";
  if (!isFirst && after.version === before.version) return null;
  return (
    <Card
      title="The declaration"
      description={isFirst ? "The task's first." : `What differs from version ${before.version}.`}
    >
      <TextDiff
        before={isFirst ? "" : toYaml(before)}
        after={toYaml({ ...after, version: isFirst ? after.version : before.version })}
      />
    </Card>
  );
}
