import clsx from "clsx";
import { Check, Minus, ShieldCheck } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Term } from "@/components/ui/term";
import { groupBy } from "@/lib/common/collections";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { humanize } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import type { Ladder } from "@/lib/schemas/ladder";
import { levelSchema, type Level } from "@/lib/schemas/suite";
import { reportHref } from "./links";

/** All five levels, with those that are covered marked. */
export function Levels({ covered }: { covered: Level[] }) {
  return (
    <ul aria-label="Levels" className="flex flex-wrap gap-1.5">
      {levelSchema.options.map((level) => {
        const has = covered.includes(level);
        return (
          <li key={level} className="relative flex">
            <Badge
              tone={has ? "accent" : "neutral"}
              icon={has ? Check : Minus}
              className={clsx(!has && "border-dashed bg-transparent")}
            >
              {humanize(level)}
            </Badge>
            <span className="sr-only">{has ? "covered" : "not covered"}</span>
          </li>
        );
      })}
    </ul>
  );
}

function Rung({ task, rung: { rung, probe, coveredBy } }: { task: string; rung: Ladder["rungs"][number] }) {
  const covered = coveredBy.length > 0;
  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1 px-4 py-3 sm:px-5 md:grid-cols-[auto_2fr_3fr]">
      <span
        className={clsx(
          "-mt-0.5 grid size-6 place-items-center rounded-full border text-xs font-semibold",
          covered ? "bg-accent text-on-accent border-transparent" : "text-muted border-line-strong border-dashed",
        )}
      >
        {rung}
      </span>
      <span className={covered ? "font-medium" : "text-muted"}>{probe}</span>
      <div className="min-w-0 space-y-2 wrap-anywhere max-md:col-start-2">
        {!covered && <span className="text-muted">Not covered</span>}
        {[...groupBy(coveredBy, (it) => it.blindSpot)].map(([blindSpot, probes]) => (
          <div key={blindSpot}>
            {probes.map(({ name, kind, blocking }) => (
              <p key={name}>
                <Link
                  className="link mr-2"
                  href={kind === "suite" ? reportHref(task, name) : taskPath(task, "evaluators")}
                >
                  {kind === "suite" ? `The suite “${name}”` : evaluatorName(name)}
                </Link>
                {blocking && <Badge icon={ShieldCheck}>Has authority</Badge>}
              </p>
            ))}
            <p className="text-muted text-xs">A pass leaves open {blindSpot}.</p>
          </div>
        ))}
      </div>
    </li>
  );
}

export function LadderCard({ task, ladder: { rungs, levels } }: { task: string; ladder: Ladder }) {
  const covered = rungs.filter(({ coveredBy }) => coveredBy.length).length;
  return (
    <Card
      flush
      title="The ladder"
      description={
        <>
          {covered} of {rungs.length} <Term id="rung">rungs</Term> are covered. No rung stands in for another.
        </>
      }
    >
      <ol aria-label="Rungs" className="divide-y">
        {rungs.map((rung) => (
          <Rung key={rung.rung} task={task} rung={rung} />
        ))}
      </ol>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 border-t px-4 py-3 sm:px-5">
        <span className="text-muted">Levels that a suite covers</span>
        <Levels covered={levels.filter(({ suites }) => suites.length).map(({ level }) => level)} />
      </div>
    </Card>
  );
}
