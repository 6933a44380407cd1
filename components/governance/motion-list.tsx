"use client";

import { ArrowRight } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { SimulatedMark } from "@/components/ui/simulated-mark";
import { Time } from "@/components/ui/time";
import { plural } from "@/lib/common/format";
import { inPlainWords } from "@/lib/rules/plain-names";
import type { MotionSummary } from "@/lib/schemas/motion";
import { KIND_NAMES, MotionBadges } from "./motion-status";

function MotionRow({ motion }: { motion: MotionSummary }) {
  const { id, task, kind, status, summary, proposer, quorum, approvals, awaitsYou, closedBecause } = motion;
  const href = `/motions/${id}`;
  return (
    <li className="hover:bg-subtle/50 flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3 sm:px-5">
      <div className="min-w-0 flex-1 basis-64 space-y-0.5 wrap-anywhere">
        <Link href={href} className="font-medium underline-offset-4 hover:underline">
          {summary}
        </Link>
        <p className="text-muted text-xs">
          Motion {id} · {KIND_NAMES[kind]} in {task} · {proposer.name},{" "}
          <Time value={motion.closedAt ?? motion.createdAt} />
          {status === "open" && ` · ${approvals} of ${plural(quorum, "approval")}`}
        </p>
        {closedBecause && <p className="text-muted line-clamp-2 border-l-2 pl-2">{inPlainWords(closedBecause)}</p>}
      </div>
      <div className="flex items-center gap-2">
        <SimulatedMark task={task} />
        {awaitsYou ? (
          <ButtonLink variant="primary" icon={ArrowRight} href={href} aria-label={`Decide motion ${id}`}>
            Decide
          </ButtonLink>
        ) : (
          <MotionBadges motion={motion} />
        )}
      </div>
    </li>
  );
}

export function MotionList({ label, motions }: { label: string; motions: MotionSummary[] }) {
  return (
    <ul aria-label={label} className="divide-y">
      {motions.map((motion) => (
        <MotionRow key={motion.id} motion={motion} />
      ))}
    </ul>
  );
}

/** Draws nothing while the list is empty. */
export function MotionsCard({ title, motions = [] }: { title: string; motions?: MotionSummary[] }) {
  if (!motions.length) return null;
  return (
    <Card flush title={title}>
      <MotionList label={title} motions={motions} />
    </Card>
  );
}
