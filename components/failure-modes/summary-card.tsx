import type { ReactNode } from "react";
import { RateBar } from "@/components/charts/rate-bar";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Term } from "@/components/ui/term";
import { formatCount, formatPercent, plural } from "@/lib/common/format";
import { casesHref, failuresHref, labelledHref, type View } from "./view";

/** The two answers that labels give by themselves: how often the work passes, and how it most often fails. */
export function SummaryCard({ view, actions }: { view: View; actions?: ReactNode }) {
  const { passRate, labelled, sealed, failures, disputed, tags } = view.modes;
  const [top] = tags;
  const link = (href: string, text: string) => (
    <Link className="link" href={href}>
      {text}
    </Link>
  );
  return (
    <Card
      aria-label="Pass rate"
      title={
        <>
          <Term id="passRate">People pass</Term> {formatPercent(passRate.estimate)} of the work.
        </>
      }
      description={
        top
          ? `The commonest failure mode is “${top.tag}”, in ${formatPercent(top.share.estimate)} of the failures.`
          : failures > 0 && "No failure has a tag yet. Read a few, and name what is wrong with each."
      }
      actions={actions}
    >
      <div className="max-w-md">
        <RateBar label="Pass rate" rate={passRate} href={labelledHref(view, labelled)} />
      </div>
      <p className="text-muted mt-3">
        From {link(labelledHref(view, labelled), plural(labelled, "labelled case"))}
        {sealed > 0 && `, ${formatCount(sealed)} of them kept back in the test set. Among the rest`}
        {sealed > 0 ? " people found " : ", in which people found "}
        {link(failuresHref(view, failures), plural(failures, "failure"))}.
        {disputed > 0 && (
          <>
            {" "}
            {link(casesHref(view, { gold: "disputed", counted: true }), plural(disputed, "disputed case"))} will count
            once an owner has ruled.
          </>
        )}
      </p>
    </Card>
  );
}
