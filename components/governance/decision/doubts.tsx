import { Check, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { formatCount, formatDay, formatList, plural } from "@/lib/common/format";
import { blindSpotsOf } from "@/lib/rules/governance/briefing";
import { inPlainWords } from "@/lib/rules/plain-names";
import { fieldOf } from "@/lib/rules/policy-fields";
import type { Policy } from "@/lib/schemas/policy";
import type { Decision } from "./view";

/** Evidence may name a setting that the policy no longer has. */
const settingName = (name: string) => `“${fieldOf(name as keyof Policy)?.label ?? name}”`;

function Influence({ found, children }: { found: boolean; children: ReactNode }) {
  return (
    <li className="flex gap-2">
      {found ? (
        <TriangleAlert role="img" aria-label="Found" className="text-warn mt-0.5 size-4 shrink-0" />
      ) : (
        <Check role="img" aria-label="Clear" className="text-muted mt-0.5 size-4 shrink-0" />
      )}
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </li>
  );
}

function Influences({ motion: { evidence, votes, waitingFor, proposer } }: Decision) {
  const { labels, imported, sighted, versionsTried, policyChanges, suiteChanges } = evidence.influences;
  const { rulings, challenges } = evidence.influences;
  const share = (count: number, of: number) => `${count ? formatCount(count) : "None"} of the ${plural(of, "label")}`;
  const tried = "candidate" in evidence.facts ? "judge" : "worker";
  const invited = [...votes.map(({ voter }) => voter), ...waitingFor].filter((it) => it.invitedBy === proposer.name);
  return (
    <ul className="space-y-2">
      <Influence found={imported > 0}>
        {share(imported, labels)} behind it came from an import
        {imported > 0 && ", where no one can check that they were given blind"}.
      </Influence>
      {imported < labels && (
        <Influence found={sighted > 0}>
          {share(sighted, labels - imported)} given in the console came from a reviewer who could see verdicts.
        </Influence>
      )}
      {!!rulings?.own && (
        <Influence found>
          {plural(rulings.own, "dispute was", "disputes were")} ruled by an owner who had labelled the case, since the
          task had no other.
        </Influence>
      )}
      {!!rulings?.majority && (
        <Influence found>
          {plural(rulings.majority, "dispute was", "disputes were")} settled for the majority, all at once.
        </Influence>
      )}
      {!!challenges?.cases && (
        <Influence found={challenges.inFavour > 0}>
          After {plural(challenges.cases, "challenge")}, {plural(challenges.inFavour, "label")} changed in the {tried}’s
          favour and {formatCount(challenges.against)} against it. Reading only its mistakes again flatters it.
        </Influence>
      )}
      {versionsTried !== null && (
        <Influence found={versionsTried > 1}>
          {versionsTried > 1
            ? `${plural(versionsTried, tried)} have been tried. The more there are, the likelier that one passes by luck.`
            : `No other ${tried} has been tried.`}
        </Influence>
      )}
      {policyChanges.map(({ seq, at, by, fields }) => (
        <Influence key={seq} found>
          After labelling began, {by}{" "}
          <Link className="link" href={`/ledger?seq=${seq}`}>
            changed {formatList(fields.map(settingName))}
          </Link>{" "}
          on {formatDay(at)}.
        </Influence>
      ))}
      {!policyChanges.length && <Influence found={false}>The policy has not changed since the first label.</Influence>}
      {suiteChanges?.map(({ seq, at, by, suite, how }) => (
        <Influence key={seq} found>
          The suite “{suite}” once asked more: {by}{" "}
          <Link className="link" href={`/ledger?seq=${seq}`}>
            {inPlainWords(formatList(how))}
          </Link>{" "}
          on {formatDay(at)}.
        </Influence>
      ))}
      {evidence.influences.mendings?.map(({ seq, at, by, what, reason }) => (
        <Influence key={seq} found>
          <Link className="link" href={`/ledger?seq=${seq}`}>
            {inPlainWords(what)}
          </Link>{" "}
          ({by}, {formatDay(at)}): “{reason}”
        </Influence>
      ))}
      {invited.length > 0 && (
        <Influence found>The proposer invited {formatList(invited.map(({ name }) => name))} to the team.</Influence>
      )}
    </ul>
  );
}

export function Doubts(decision: Decision) {
  const blindSpots = blindSpotsOf(decision.motion.evidence);
  if (!blindSpots.length) return null;
  return (
    <div className="grid break-inside-avoid gap-4 md:grid-cols-2 print:grid-cols-2">
      <Card
        title="What could have bent the evidence"
        description="A label is one person’s answer, so a case can have several."
      >
        <Influences {...decision} />
      </Card>
      <Card title="What it cannot show">
        <ul className="marker:text-muted list-disc space-y-2 pl-4 wrap-anywhere">
          {blindSpots.map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
      </Card>
    </div>
  );
}
