import { Card } from "@/components/ui/card";
import { plural } from "@/lib/common/format";
import { consequencesOf } from "@/lib/rules/governance/briefing";
import { CheckList } from "../check-list";
import type { Decision } from "./view";

export function WhatChanges({ motion: { evidence, checks, proposer, reason, status }, short }: Decision) {
  const [first, ...rest] = consequencesOf(evidence).map(short);
  return (
    <Card title={status === "open" || status === "approved" ? "What changes" : "What would have changed"}>
      <div className="space-y-4 wrap-anywhere">
        <p className="text-base">
          {first} <span className="text-muted">{rest.join(" ")}</span>
        </p>
        <figure className="border-l-2 pl-3">
          <blockquote className="whitespace-pre-wrap">{reason}</blockquote>
          <figcaption className="text-muted text-xs">{proposer.name}</figcaption>
        </figure>
        {checks.length > 0 && (
          <div className="space-y-2.5 border-t pt-4">
            <h3 className="font-semibold">
              {evidence.proposal ? `${plural(checks.length, "check")} met when it was proposed` : "What set it off"}
            </h3>
            {evidence.proposal ? (
              <CheckList checks={checks} short={short} />
            ) : (
              <p>{short(checks.map(({ message }) => message).join(" "))}</p>
            )}
          </div>
        )}
      </div>
    </Card>
  );
}
