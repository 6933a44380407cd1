import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { formatDay } from "@/lib/common/format";
import { consequencesOf } from "@/lib/rules/governance/briefing";
import { fateOfHeldCases } from "@/lib/rules/governance/held-cases";
import { whatGetsThrough, type Answer } from "@/lib/rules/governance/what-gets-through";
import { whatItCosts } from "@/lib/rules/governance/what-it-costs";
import { inPlainWords } from "@/lib/rules/plain-names";
import { LoadBars, ThroughBars } from "./forecast-bars";
import type { Decision } from "./view";

function Question({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div
      role="group"
      aria-label={title}
      className="grid gap-x-6 gap-y-1 p-4 sm:px-5 md:grid-cols-[8.5rem_minmax(0,1fr)]"
    >
      <h2 className="text-muted font-medium md:pt-0.5">{title}</h2>
      <div className="space-y-4 wrap-anywhere">{children}</div>
    </div>
  );
}

function Said({ lead, notes, where, children }: Answer & { where?: string; children?: ReactNode }) {
  return (
    <div className="space-y-2">
      {where && <h3 className="text-muted pt-1 text-xs font-medium">{where}</h3>}
      <p className="text-base font-medium">{inPlainWords(lead)}</p>
      {children}
      <div className="text-muted space-y-0.5 empty:hidden">
        {notes.map((note) => (
          <p key={note}>{inPlainWords(note)}</p>
        ))}
      </div>
    </div>
  );
}

/** What a governor needs first, for every kind of motion. All but the count of held cases is frozen evidence. */
export function Brief({ motion: { evidence, checks, proposer, reason, status, heldCases } }: Decision) {
  const [change = "", ...also] = consequencesOf(evidence);
  const cause = evidence.proposal ? "" : checks.map(({ message }) => message).join(" ");
  return (
    <Card flush aria-label="In short" className="divide-y">
      <Question title={status === "open" || status === "approved" ? "What changes" : "What would have changed"}>
        <Said lead={change} notes={heldCases ? [...also, fateOfHeldCases(evidence, heldCases)] : also} />
      </Question>
      <Question title="What it costs or saves">
        {whatItCosts(evidence).map(({ loads, ...said }, at) => (
          <Said key={at} {...said}>
            {loads && <LoadBars {...loads} />}
          </Said>
        ))}
      </Question>
      <Question title="What gets through">
        {whatGetsThrough(evidence).map(({ forecast, ...said }, at) => (
          <Said key={at} {...said}>
            {forecast && <ThroughBars {...forecast} />}
          </Said>
        ))}
      </Question>
      <Question title="Why">
        <figure>
          <blockquote className="whitespace-pre-wrap">{reason}</blockquote>
          <figcaption className="text-muted text-xs">{proposer.name}</figcaption>
        </figure>
        {cause && cause !== reason && <p>{inPlainWords(cause)}</p>}
      </Question>
      {status !== "open" && (
        <p className="text-muted px-4 py-2.5 text-xs sm:px-5">
          This is how it looked on {formatDay(evidence.at)}, and “now” means then.
        </p>
      )}
    </Card>
  );
}
