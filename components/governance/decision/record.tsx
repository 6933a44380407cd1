import { Download } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { apiUrl } from "@/lib/queries/client";
import type { Decision } from "./view";

const hash = (text: string | null) => text && <Code className="text-xs">{text}</Code>;

/** All that ties a decision to the ledger, in full, so that a printed copy can be checked against it. */
export function DecisionRecord({ motion }: Decision) {
  const { at, basis } = motion.evidence;
  const entries = motion.entries.map((entry) => ({
    term: (
      <Link className="link" href={`/ledger?seq=${entry.seq}`}>
        Ledger entry {entry.seq}
      </Link>
    ),
    value: (
      <>
        <div>
          {entry.type}, <Time value={entry.at} format="full" />
        </div>
        {hash(entry.hash)}
      </>
    ),
  }));
  return (
    <Card
      title="The record"
      description="The motion's figures are frozen under this hash. Their links open the cases as they stand today."
      className="break-inside-avoid"
      actions={
        <ButtonLink download icon={Download} href={apiUrl("GET /motions/{id}/evidence", { id: motion.id })}>
          Frozen evidence
        </ButtonLink>
      }
    >
      <DescriptionList
        items={[
          { term: "Motion", value: motion.summary },
          { term: "Frozen", value: <Time value={at} format="full" /> },
          {
            term: "Under",
            value: `Declaration version ${basis.declaration.version}, policy version ${basis.policyVersion}`,
          },
          { term: "Evidence SHA-256", value: hash(motion.evidenceSha256) },
          { term: "Evidence at the last vote", value: hash(motion.recheckSha256) },
          ...entries,
        ]}
      />
    </Card>
  );
}
