"use client";

import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { formatList, formatTime, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { usePreview } from "@/lib/queries/governance";
import { inPlainWords } from "@/lib/rules/plain-names";
import type { Proposal } from "@/lib/schemas/motion-evidence";
import type { Decision } from "./view";

const PROPOSED_AT: Partial<Record<Decision["motion"]["kind"], string>> = {
  declaration: "settings",
  policy: "settings",
  rubric: "evaluators",
  void: "agreement",
  suite: "releases",
};

/** The last approval runs the checks again, so a governor is told beforehand if they would now fail. */
function Today({ motion, proposal }: Decision & { proposal: Proposal }) {
  const unmet = usePreview(motion.task, proposal).data?.checks.filter(({ ok }) => !ok);
  if (!unmet?.length) return null;
  return (
    <Notice
      tone="warn"
      role="status"
      title="Its checks no longer hold on today's data, so approval would change nothing"
    >
      {inPlainWords(unmet.map(({ message }) => message).join(" "))}
    </Notice>
  );
}

function Rivals({ motion: { rivals } }: Decision) {
  if (!rivals.length) return null;
  return (
    <Notice tone="warn" title={`Approving this closes ${plural(rivals.length, "other open motion")} as stale`}>
      <ul>
        {rivals.map(({ id, summary }) => (
          <li key={id}>
            <Link className="link underline" href={`/motions/${id}`}>
              Motion {id}
            </Link>
            : {summary}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

/** What became of a motion, in a sentence. */
export function Outcome({ motion }: Decision) {
  const { status, quorum, votes, closedAt, closedBecause, evidence } = motion;
  const when = closedAt ? ` on ${formatTime(closedAt)}` : "";
  const by = (decision: string) =>
    formatList(votes.filter((it) => it.decision === decision).map((it) => it.voter.name));
  switch (status) {
    case "open":
      return (
        <>
          {evidence.proposal && <Today motion={motion} proposal={evidence.proposal} />}
          <Rivals motion={motion} />
        </>
      );
    case "approved":
      return (
        <Notice
          role="status"
          tone={motion.selfApproved ? "warn" : "good"}
          title={quorum ? `Approved by ${by("approve")}${when}` : `Took effect${when}`}
        >
          {motion.selfApproved && "Its own proposer approved it, as the operator allows for a team of one. "}
          {quorum > 0 &&
            (motion.checks.length
              ? "The checks held again at that moment, and the change took effect."
              : "The change took effect.")}
          {!quorum && (evidence.proposal ? "The declaration promotes with no vote." : "Giving up power takes no vote.")}
        </Notice>
      );
    case "rejected":
      return (
        <Notice role="status" tone="bad" title={`Rejected by ${by("reject")}${when}`}>
          Nothing was changed.
        </Notice>
      );
    case "withdrawn":
      return (
        <Notice role="status" title={`Withdrawn${when}, and nothing was changed`}>
          {closedBecause}
        </Notice>
      );
    case "stale":
      return (
        <Notice role="status" tone="warn" title="This motion is stale, and changes nothing">
          {inPlainWords(closedBecause ?? "")} An eval owner can{" "}
          <Link className="link" href={taskPath(motion.task, PROPOSED_AT[motion.kind] ?? "governance")}>
            propose it again
          </Link>{" "}
          on fresh evidence.
        </Notice>
      );
  }
}
