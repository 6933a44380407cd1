import { stringify } from "yaml";
import { SuiteDiff } from "@/components/releases/suite-diff";
import { toYaml } from "@/components/tasks/declaration-card";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { useApiQuery } from "@/lib/queries/hooks";
import { stateAfter } from "@/lib/rules/governance/briefing";
import { newRubricSchema, type NewRubric } from "@/lib/schemas/rubric";
import { PolicyChangeTable } from "../policy-change";
import { TextDiff } from "../text-diff";
import { JudgeCard } from "./judge-card";
import type { Decision } from "./view";
import { WorkerEvidence } from "./worker-evidence";

const rubricYaml = (rubric: NewRubric | null) => (rubric ? stringify(newRubricSchema.parse(rubric)) : "");

/** What a motion rests on, which depends on its kind. */
export function Evidence(decision: Decision) {
  const { facts, basis } = decision.motion.evidence;
  switch (facts.kind) {
    case "succession":
    case "lift":
      return <JudgeCard {...decision} judge={facts.candidate} />;
    case "autonomy":
    case "worker":
      return (
        <>
          <WorkerEvidence {...decision} facts={facts} />
          {facts.graders.map((judge) => (
            <JudgeCard key={judge.key} {...decision} judge={judge} />
          ))}
        </>
      );
    case "fallback":
      return facts.predecessor && <JudgeCard {...decision} judge={facts.predecessor} />;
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
    case "void":
      return <CitingDecisions ids={facts.decisions} />;
    case "declaration":
      return <DeclarationDiff {...decision} />;
    case "demotion":
      return null;
  }
}

function CitingDecisions({ ids }: { ids: number[] }) {
  if (!ids.length) return null;
  return (
    <Card title="Decisions that rested on what it removes" description="They stand, and their evidence stays frozen.">
      <ul className="space-y-1">
        {ids.map((id) => (
          <CitingDecision key={id} id={id} />
        ))}
      </ul>
    </Card>
  );
}

function CitingDecision({ id }: { id: number }) {
  const summary = useApiQuery("GET /motions/{id}", { id: String(id) }).data?.summary;
  return (
    <li className="wrap-anywhere">
      <Link className="link" href={`/motions/${id}`}>
        Motion {id}
      </Link>
      {summary && `: ${summary}`}
    </li>
  );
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
