"use client";

import { ArrowUp } from "lucide-react";
import Link from "next/link";
import { Button } from "@/components/ui/button";
import { QueryView } from "@/components/ui/query-view";
import { taskPath } from "@/lib/common/paths";
import { usePreview } from "@/lib/queries/governance";
import { useCan } from "@/lib/queries/me";
import type { Declaration } from "@/lib/schemas/declaration";
import { CheckList } from "../check-list";
import { ProposeDialog } from "../propose-dialog";
import { useShortNames } from "../use-short-names";
import type { Place } from "./position-steps";

type NextStepProps = { task: string; place: Place; edge: Declaration["promotion"] };

function Promotion({ task, place: { scope }, edge: { to, execution } }: NextStepProps) {
  const [can, short] = [useCan(), useShortNames(task)];
  const proposal = { kind: "autonomy", to, scope } as const;
  return (
    <QueryView query={usePreview(task, proposal)}>
      {({ eligible, checks }) => (
        <div className="space-y-3">
          <div className="flex flex-wrap items-center justify-between gap-2">
            <div>
              <h3 className="font-semibold">{eligible ? `Ready for ${to}` : `What ${to} needs`}</h3>
              <p className="text-muted">
                {checks.filter(({ ok }) => ok).length} of {checks.length} checks are met.{" "}
                {execution === "automatic" && !checks.some(({ name }) => name === "needs_votes")
                  ? "Once all are, it lands by itself."
                  : "It takes all of them, then a vote."}
              </p>
            </div>
            {eligible && can("motions.propose") && (
              <ProposeDialog
                {...{ task, proposal }}
                trigger={
                  <Button variant="primary" icon={ArrowUp}>
                    Propose the promotion
                  </Button>
                }
              />
            )}
          </div>
          <CheckList checks={checks} short={short} />
        </div>
      )}
    </QueryView>
  );
}

/** What it would take to move up from here. */
export function NextStep(props: NextStepProps) {
  const { task, place, edge } = props;
  if (edge.from === place.position) return <Promotion {...props} />;
  if (place.position === "autonomous") return <p className="text-muted">There is no higher step.</p>;
  return (
    <div>
      <h3 className="font-semibold">What the next step needs</h3>
      <p className="text-muted">
        The declared promotion goes from {edge.from} to {edge.to}. To move up from {place.position}, first{" "}
        <Link className="link" href={taskPath(task, "settings")}>
          declare a promotion
        </Link>{" "}
        that starts there.
      </p>
    </div>
  );
}
