"use client";

import { ArrowDown, Printer } from "lucide-react";
import { Brief } from "@/components/governance/decision/brief";
import { Details } from "@/components/governance/decision/details";
import { Doubts } from "@/components/governance/decision/doubts";
import { Evidence } from "@/components/governance/decision/evidence";
import { Outcome } from "@/components/governance/decision/outcome";
import { VotePanel } from "@/components/governance/decision/vote-panel";
import { KIND_NAMES, MotionBadges } from "@/components/governance/motion-status";
import { SimulatedBadge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { Time } from "@/components/ui/time";
import { taskPath } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useRouteParam } from "@/lib/queries/url";
import type { Motion } from "@/lib/schemas/motion";

function DecisionView({ motion }: { motion: Motion }) {
  const { id, task, kind, summary, proposer, quorum } = motion;
  return (
    <>
      <PageHeader
        title={summary}
        back={{ href: "/motions", label: "Decisions" }}
        badges={
          <>
            <MotionBadges motion={motion} />
            {motion.simulated && <SimulatedBadge />}
          </>
        }
        description={
          <>
            Motion {id} · {KIND_NAMES[kind]} in{" "}
            <Link className="link" href={taskPath(task, "governance")}>
              {task}
            </Link>{" "}
            · {proposer.name}, <Time value={motion.createdAt} />
          </>
        }
        actions={
          <>
            <Button icon={Printer} onClick={() => window.print()}>
              Print the record
            </Button>
            {motion.awaitsYou && (
              <ButtonLink variant="primary" icon={ArrowDown} href="#vote" className="xl:hidden">
                Go to your vote
              </ButtonLink>
            )}
          </>
        }
      />
      <Outcome motion={motion} />
      <div className="grid items-start gap-4 xl:has-[aside]:grid-cols-[minmax(0,1fr)_19rem] print:block print:space-y-4">
        <div className="min-w-0 space-y-4">
          <Brief motion={motion} />
          <Evidence motion={motion} />
          <Doubts motion={motion} />
        </div>
        {quorum > 0 && (
          <aside aria-label="Votes" className="min-w-0 xl:sticky xl:top-4 xl:row-span-2 print:static">
            <VotePanel motion={motion} />
          </aside>
        )}
        <Details motion={motion} />
      </div>
    </>
  );
}

export default function MotionPage() {
  const query = useApiQuery(
    "GET /motions/{id}",
    { id: useRouteParam("id") },
    {
      refetchInterval: ({ state }) => state.data?.status === "open" && 15_000,
    },
  );
  return <QueryView query={query}>{(motion) => <DecisionView motion={motion} />}</QueryView>;
}
