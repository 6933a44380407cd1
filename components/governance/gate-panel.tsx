"use client";

import { Ban, Check, Hourglass } from "lucide-react";
import { Badge, type BadgeProps } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { useApiQuery } from "@/lib/queries/hooks";
import { inPlainWords, positionName } from "@/lib/rules/plain-names";
import type { GateDecision } from "@/lib/schemas/gate";

const DECISIONS = {
  allow: { tone: "good", icon: Check, children: "Allowed" },
  hold: { tone: "warn", icon: Hourglass, children: "Held" },
  block: { tone: "bad", icon: Ban, children: "Blocked" },
} satisfies Record<GateDecision, BadgeProps>;

/** Each answer that the gate gave on a case, newest first. It draws nothing for a case that no one asked about. */
export function GatePanel({ task, caseId }: { task: string; caseId: string }) {
  const { data, error } = useApiQuery("GET /tasks/{task}/cases/{id}/gate", { task, id: caseId });
  if (!data?.answers.length) return <ErrorNotice error={error} />;
  const waiting = data.heldUntil && (
    <>
      It waits for a person. Unanswered, it is blocked from <Time value={data.heldUntil} format="full" />.
    </>
  );
  return (
    <Card flush title="The gate" description={waiting}>
      <ol aria-label="The gate's answers" className="divide-y">
        {data.answers.map(({ number, decision, enforced, reasons, position, verdicts, ledgerSeq, ledgerHash, at }) => (
          <li key={number} className="space-y-1.5 px-4 py-3 wrap-anywhere sm:px-5">
            <div className="flex flex-wrap items-center gap-2">
              <Badge {...DECISIONS[decision]} />
              {!enforced && <Badge>In shadow, not enforced</Badge>}
              <span className="text-muted ml-auto text-xs">
                <Time value={at} format="full" />
              </span>
            </div>
            <p>{inPlainWords(reasons.map(({ message }) => message).join(" "))}</p>
            <p className="text-muted text-xs">
              At {positionName(position)}, as of{" "}
              <Link className="link" href={`/ledger?seq=${ledgerSeq}`} title={ledgerHash}>
                ledger entry {ledgerSeq}
              </Link>
              . Verdicts then:{" "}
              {verdicts.map((it) => `${evaluatorName(it.evaluator)}, ${it.outcome}`).join("; ") || "none"}.
            </p>
          </li>
        ))}
      </ol>
    </Card>
  );
}
