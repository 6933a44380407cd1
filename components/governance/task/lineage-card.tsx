"use client";

import { ArrowUpDown, GitCommitVertical, PauseCircle, Play, Replace, ShieldCheck, ShieldOff } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { InBatches } from "@/components/ui/in-batches";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { withQuery } from "@/lib/common/paths";
import type { Governance } from "@/lib/schemas/governance";

const ICONS = new Map([
  ["authority.granted", ShieldCheck],
  ["suspension.lifted", Play],
  ["position.changed", ArrowUpDown],
  ["worker.approved", Replace],
  ["grader.suspended", PauseCircle],
  ["grader.fell_back", ShieldOff],
]);

export function LineageCard({ task, lineage }: { task: string; lineage: Governance["lineage"] }) {
  return (
    <Card
      title="How power has moved"
      actions={
        <ButtonLink size="sm" href={withQuery("/motions", { task })}>
          All its motions
        </ButtonLink>
      }
    >
      {!lineage.length && (
        <EmptyState icon={GitCommitVertical} title="No power has moved yet">
          Once a judge meets its bar, propose a handoff to it. Each handoff, promotion and suspension is listed here.
        </EmptyState>
      )}
      <InBatches items={lineage} size={20}>
        {(shown) => (
          <ol aria-label="Lineage">
            {shown.map(({ seq, at, type, by, text, motion }) => {
              const Icon = ICONS.get(type) ?? GitCommitVertical;
              return (
                <li key={seq} className="group flex gap-3">
                  <div className="flex flex-col items-center">
                    <span className="bg-subtle text-muted grid size-7 place-items-center rounded-full border">
                      <Icon aria-hidden className="size-3.5" />
                    </span>
                    <span className="bg-line w-px flex-1 group-last:hidden" />
                  </div>
                  <div className="min-w-0 pt-1 pb-4 wrap-anywhere group-last:pb-0">
                    <p className="font-medium">{text}</p>
                    <p className="text-muted text-xs">
                      <Time value={at} format="day" /> · {by} ·{" "}
                      <Link
                        className="link whitespace-nowrap"
                        href={motion ? `/motions/${motion}` : `/ledger?seq=${seq}`}
                      >
                        {motion ? `Motion ${motion}` : `Ledger entry ${seq}`}
                      </Link>
                    </p>
                  </div>
                </li>
              );
            })}
          </ol>
        )}
      </InBatches>
    </Card>
  );
}
