"use client";

import { Notice } from "@/components/ui/notice";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatList } from "@/lib/common/format";
import { propertyName } from "@/lib/rules/plain-names";
import type { Governance } from "@/lib/schemas/governance";
import { JudgeActions } from "../judge-actions";

/** Where a task is not run as its declaration would suggest. */
export function Warnings({ task, governance: { state, evaluators } }: { task: string; governance: Governance }) {
  const { deployment } = state.declaration;
  function successors(property: string) {
    const fit = evaluators.filter(
      (it) => it.property === property && it.authority === "advisory" && it.status === "meets",
    );
    const names = formatList(fit.map(({ key }) => evaluatorName(key)));
    return fit.length ? ` ${names} ${fit.length > 1 ? "meet" : "meets"} the bar, and could take over.` : "";
  }
  return (
    <>
      {evaluators
        .filter(({ suspended }) => suspended)
        .map((judge) => (
          <Notice
            key={judge.key}
            tone="bad"
            title={`${evaluatorName(judge.key)} is suspended, so the gate holds every case for people`}
            action={
              <div className="flex flex-wrap gap-2 empty:hidden">
                <JudgeActions task={task} judge={judge} />
              </div>
            }
          >
            That lasts until a motion lifts the suspension or replaces it.{successors(judge.property)}
          </Notice>
        ))}
      {state.withPeople.map((property) => (
        <Notice key={property} tone="warn" title={`People decide ${propertyName(property)} until the next handoff`}>
          Its judge gave up its authority, so the gate holds every case.{successors(property)}
        </Notice>
      ))}
      {state.adoptedWithoutEvidence && (
        <Notice tone="warn" title="Adopted without evidence">
          The task&apos;s first declaration let actions go ahead with no person&apos;s approval, on votes alone.
        </Notice>
      )}
      {deployment !== "active" && (
        <Notice title={deployment === "shadow" ? "The task is in shadow" : "The task is disabled"}>
          {deployment === "shadow" ? "The gate answers, and nothing is enforced." : "The gate holds every case."}
        </Notice>
      )}
    </>
  );
}
