import { SealedNote } from "@/components/test-set/sealed-note";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { formatDay, formatRate, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { describeNewest } from "@/lib/rules/calibration/describe-labels";
import type { CalibrationFigures } from "@/lib/schemas/calibration";
import { hasSlipped, weakClasses } from "./concerns";
import { FreshLabelsNotice } from "./fresh-labels-notice";
import { judgeHref, type View } from "./view";

const MOST_CLASSES = 3;

function failing(
  { tpr, tnr, undecidedIn, undecidedRate }: CalibrationFigures,
  { minTpr, minTnr, maxAbstentionRate }: View["bars"],
) {
  if (tpr.upper < minTpr) return `catches ${formatRate(tpr, 0, minTpr)} of failures`;
  if (tnr.upper < minTnr) return `passes ${formatRate(tnr, 0, minTnr)} of good work`;
  if (undecidedRate.lower > maxAbstentionRate)
    return `abstains or errs on ${formatRate(undecidedRate, 0, maxAbstentionRate)}`;
  return undecidedIn.goldFail.lower > maxAbstentionRate
    ? `abstains or errs on ${formatRate(undecidedIn.goldFail, 0, maxAbstentionRate)} of failures`
    : `abstains or errs on ${formatRate(undecidedIn.goldPass, 0, maxAbstentionRate)} of good work`;
}

/** What the headline hides, or rests on. */
export function Caveats({ view }: { view: View }) {
  const { task, judge, bars, filters } = view;
  const dated = Boolean(filters.from ?? filters.to);
  const below = weakClasses(view);
  return (
    <div className="mt-3 space-y-2 empty:hidden">
      {judge.possiblyTuned && <FreshLabelsNotice view={view} />}
      <SealedNote sealed={judge.sealed} />
      {hasSlipped(view) && <Notice tone="warn">Its newest labels are under the bar. {describeNewest(judge)}</Notice>}
      {judge.alarmWaits && (
        <Notice tone="warn">
          It may have drifted. The alarm waits up to three days for a second person to read the failures that it missed.
        </Notice>
      )}
      {below.slice(0, MOST_CLASSES).map((figures) => (
        <Notice key={figures.class} tone="bad">
          Below the bar in the class{" "}
          <Link className="link" href={judgeHref(view, { class: figures.class })}>
            {figures.class}
          </Link>
          , where it {failing(figures, bars)}.
        </Notice>
      ))}
      {below.length > MOST_CLASSES && (
        <Notice tone="bad">And in {plural(below.length - MOST_CLASSES, "more class", "more classes")}.</Notice>
      )}
      {judge.periodFrom && !dated && (
        <Notice>
          These figures start from the{" "}
          <Link className="link" href={taskPath(task, "drift")}>
            drift alarm
          </Link>{" "}
          of {formatDay(judge.periodFrom)}. Labels of earlier cases no longer count for it.
        </Notice>
      )}
      {judge.proxyGold > 0 && (
        <Notice tone="warn">
          The gold of {plural(judge.proxyGold, "case")} is a proxy, not ground truth. It cannot support a decision.
        </Notice>
      )}
      <WaitingSamples view={view} />
    </div>
  );
}

/** Samples that have labels and do not count yet. */
export function WaitingSamples({ view: { task, judge } }: { view: View }) {
  const waiting = judge.leftOut.filter(({ labelled }) => labelled > 0);
  return waiting.map(({ sample, labelled, emptyStrata }) => (
    <Notice key={sample}>
      <Link className="link" href={taskPath(task, "samples")}>
        Sample {sample}
      </Link>{" "}
      has {plural(labelled, "label")} but does not count yet. It was drawn in parts, and{" "}
      {plural(emptyStrata, "part has", "parts have")} no label so far.
    </Notice>
  ));
}
