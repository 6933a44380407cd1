import { formatInterval, formatPercent } from "@/lib/common/format";
import type { CalibrationFigures, CalibrationReport } from "@/lib/schemas/calibration";
import type { Rate } from "@/lib/schemas/common";

function Share({ rate, bar, of }: { rate: Rate; bar: number; of: string }) {
  return (
    <>
      <strong className="font-semibold">{formatPercent(rate.estimate, 0, bar)}</strong> of {of}{" "}
      <span className="text-muted whitespace-nowrap">({formatInterval(rate, 0, bar)})</span>
    </>
  );
}

type Props = { figures: CalibrationFigures; bars: CalibrationReport["bars"]; dated: boolean };

/** What a judge does, in one sentence. A rate with no data says so, and never shows a number. */
export function VerdictSentence({ figures: { tpr, tnr }, bars, dated }: Props) {
  const catches = tpr.estimate !== null && <Share rate={tpr} bar={bars.minTpr} of="failures" />;
  const passes = tnr.estimate !== null && <Share rate={tnr} bar={bars.minTnr} of="good work" />;
  return (
    <p className="text-lg text-pretty">
      {catches && passes && (
        <>
          Catches {catches} and passes {passes}.
        </>
      )}
      {catches && !passes && <>Catches {catches}. No good work has been labelled.</>}
      {!catches && passes && <>Passes {passes}. No failure has been labelled.</>}
      {!catches &&
        !passes &&
        (dated ? "No counted label falls in these dates." : "No one has checked its verdicts yet.")}
    </p>
  );
}
