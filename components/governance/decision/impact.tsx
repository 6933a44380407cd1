import clsx from "clsx";
import { Card } from "@/components/ui/card";
import { formatCount, formatList, formatMoney } from "@/lib/common/format";
import { stateAfter } from "@/lib/rules/governance/briefing";
import { gateLoad, type Load } from "@/lib/rules/governance/gate-load";
import { inScope } from "@/lib/rules/governance/wording";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";
import type { Decision } from "./view";

const PARTS = [
  { decision: "allow", label: "go ahead", fill: "bg-chart-pass" },
  { decision: "hold", label: "wait for a person", fill: "bg-chart-abstained" },
  { decision: "block", label: "are blocked", fill: "bg-chart-fail" },
] as const;

const of1000 = (share: number) => formatCount(share * 1000);

function LoadBar({ label, load }: { label: string; load: Load }) {
  return (
    <div className="grid grid-cols-[3rem_1fr] items-center gap-x-3 gap-y-1">
      <span className="font-medium">{label}</span>
      <div aria-hidden className="flex h-2.5 gap-0.5 overflow-hidden rounded-full">
        {PARTS.map(
          ({ decision, fill }) =>
            load[decision] > 0 && <div key={decision} className={fill} style={{ flexGrow: load[decision] * 1000 }} />,
        )}
      </div>
      <ul aria-label={label} className="text-muted col-start-2 flex flex-wrap gap-x-4 text-xs">
        {PARTS.map(({ decision, label: what, fill }) => (
          <li key={decision} className="flex items-center gap-1.5">
            <span className={clsx("size-2 rounded-full", fill)} />
            <span>
              <span className="text-fg font-semibold tabular-nums">{of1000(load[decision])}</span> {what}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function costOf(graders: JudgeFacts[], actionCostUsd: number | null) {
  const costs = graders.flatMap(({ key, traffic: { costUsd } }) =>
    costUsd === null ? [] : `${formatMoney(costUsd * 1000)} with ${key}`,
  );
  if (!costs.length) return graders.length ? "No verdict has reported its cost." : "";
  const guarded =
    actionCostUsd === null ? "" : ` The actions that they guard cost ${formatMoney(actionCostUsd * 1000)}.`;
  return `Judging 1,000 cases costs ${formatList(costs)}.${guarded}`;
}

/** What the gate would answer before and after, once for each position at which the change applies. */
export function Impact({ motion: { evidence }, short, graders }: Decision & { graders: JudgeFacts[] }) {
  const { basis, facts } = evidence;
  const after = stateAfter(evidence);
  const touched = basis.positions.filter(({ scope }) => !("scope" in facts) || facts.scope === scope);
  const places = [...new Map(touched.map(({ position, scope }) => [position, scope]))];
  return (
    <Card title="Review load and cost" className="break-inside-avoid">
      <div className="space-y-4">
        {places.map(([position, scope]) => {
          const [now, then] = [gateLoad(basis, scope, graders), gateLoad(after, scope, graders)];
          return (
            <div key={position} className="space-y-3">
              <p className="text-base">
                Of 1,000 cases{"scope" in facts ? inScope(scope) : places.length > 1 && ` at ${position}`}, people would
                decide about {of1000(then.hold)},{" "}
                {of1000(then.hold) === of1000(now.hold) ? "as before" : `in place of ${of1000(now.hold)}`}.
              </p>
              <LoadBar label="Before" load={now} />
              <LoadBar label="After" load={then} />
            </div>
          );
        })}
        <p className="wrap-anywhere empty:hidden">{short(costOf(graders, basis.policy.actionCostUsd))}</p>
        <p className="text-muted text-xs">
          A forecast {graders.length ? "from these graders' verdicts so far, with every other" : "with every"} evaluator
          passing. Samples to label come on top.
          {basis.declaration.deployment === "shadow" && " The task is in shadow, so none of it is enforced yet."}
        </p>
      </div>
    </Card>
  );
}
