import clsx from "clsx";
import type { Forecast } from "@/lib/rules/governance/forecast";
import type { Load } from "@/lib/rules/governance/gate-load";
import { per1000, rangePer1000 } from "@/lib/rules/governance/what-gets-through";

const PARTS = [
  { decision: "allow", label: "go ahead", fill: "bg-chart-pass" },
  { decision: "hold", label: "wait for a person", fill: "bg-chart-abstained" },
  { decision: "block", label: "are blocked", fill: "bg-chart-fail" },
] as const;

function LoadBar({ label, load }: { label: string; load: Load }) {
  return (
    <div className="grid grid-cols-[2.25rem_1fr] items-center gap-x-3 text-xs">
      <span className="font-medium">{label}</span>
      <div aria-hidden className="flex h-2 gap-0.5 overflow-hidden rounded-full">
        {PARTS.map(
          ({ decision, fill }) =>
            load[decision] > 0 && <div key={decision} className={fill} style={{ flexGrow: load[decision] * 1000 }} />,
        )}
      </div>
      <ul aria-label={label} className="text-muted col-start-2 flex flex-wrap gap-x-4">
        {PARTS.map(({ decision, label: what, fill }) => (
          <li key={decision} className="flex items-center gap-1.5">
            <span className={clsx("size-2 rounded-full", fill)} />
            <span>
              <span className="text-fg font-semibold tabular-nums">{per1000(load[decision])}</span> {what}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** What the gate would answer on 1,000 cases, before and after. */
export function LoadBars({ now, after }: { now: Load; after: Load }) {
  return (
    <div className="space-y-1.5">
      <LoadBar label="Now" load={now} />
      <LoadBar label="After" load={after} />
    </div>
  );
}

/** The two shares with their ranges, on one scale from 0. With only one, the sentence says it all. */
export function ThroughBars({ now, after }: Forecast) {
  if (now.kind !== "share" || after.kind !== "share") return null;
  const most = Math.max(now.share.upper, after.share.upper);
  const at = (share: number) => `${(100 * share) / most}%`;
  return (
    <div className="grid grid-cols-[2.25rem_1fr_auto] items-center gap-x-3 gap-y-1 text-xs">
      {Object.entries({ Now: now.share, After: after.share }).map(([label, share]) => (
        <div key={label} className="contents">
          <span className="font-medium">{label}</span>
          <div aria-hidden className="bg-subtle relative h-2 rounded-full">
            <div
              className="bg-chart-fail/35 absolute inset-y-0 rounded-full"
              style={{ left: at(share.lower), width: at(share.upper - share.lower) }}
            />
            <div
              className="bg-chart-fail absolute -top-0.5 -ml-1.5 size-3 rounded-full"
              style={{ left: at(share.estimate) }}
            />
          </div>
          <span className="text-muted tabular-nums">
            <span className="text-fg font-semibold">{per1000(share.estimate)}</span> ({rangePer1000(share)})
          </span>
        </div>
      ))}
    </div>
  );
}
