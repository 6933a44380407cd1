import { ArrowRight, Clock } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, SimulatedBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { SimulatedMark } from "@/components/ui/simulated-mark";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatList, humanize, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { verdictsFigure } from "@/lib/queries/case-links";
import type { CheckRow, TroubledRow } from "@/lib/rules/dashboards/overview-rows";
import { troubleWith, type Trouble } from "@/lib/rules/dashboards/task-health";
import { dayBefore, verdictCount } from "@/lib/rules/dashboards/verdict-rates";
import { WEEK } from "@/lib/rules/monitors/traffic-findings";
import type { Disputes } from "@/lib/schemas/home";
import type { Queue } from "@/lib/schemas/review";
import { sum } from "@/lib/stats";

function Row({ title, detail, children }: { title: ReactNode; detail: ReactNode; children: ReactNode }) {
  return (
    <li className="hover:bg-subtle/50 flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5 sm:px-5">
      <div className="min-w-0 flex-1 basis-64 space-y-0.5 wrap-anywhere">
        <p className="font-medium">{title}</p>
        <p className="text-muted text-xs">{detail}</p>
      </div>
      <div className="flex items-center gap-2">{children}</div>
    </li>
  );
}

const MOST_NAMES = 3;

function firstFew(names: string[]) {
  const rest = names.length - MOST_NAMES;
  return formatList(rest > 1 ? [...names.slice(0, MOST_NAMES), `${formatCount(rest)} more`] : names);
}

/** One row for all of a reviewer's queues, since the labelling screen serves them in the right order. */
export function LabelRow({ queues, shortcut }: { queues: Queue[]; shortcut?: string }) {
  const [cases, urgent] = [sum(queues, (it) => it.available), sum(queues, (it) => it.urgent)];
  return (
    <Row
      title={`${plural(cases, "case")} ${cases === 1 ? "needs" : "need"} your label`}
      detail={`In ${firstFew(queues.map(({ task }) => task))}.${urgent ? " Urgent ones hold up real work, and come first." : ""}`}
    >
      {urgent > 0 && (
        <Badge tone="warn" icon={Clock}>
          {formatCount(urgent)} urgent
        </Badge>
      )}
      {queues.every(({ simulated }) => simulated) && <SimulatedBadge />}
      <ButtonLink variant="primary" icon={ArrowRight} shortcut={shortcut} href="/review/label">
        Label {plural(cases, "case")}
      </ButtonLink>
    </Row>
  );
}

export function DisputeRow({ dispute: { task, property, cases } }: { dispute: Disputes["disputes"][number] }) {
  return (
    <Row
      title={`${plural(cases, "dispute")} on ${humanize(property).toLowerCase()} ${cases === 1 ? "needs" : "need"} your ruling`}
      detail={`In ${task}. Reviewers differed, or could not say.`}
    >
      <SimulatedMark task={task} />
      <ButtonLink
        icon={ArrowRight}
        href={withQuery(taskPath(task, "agreement", "disputes"), { property })}
        aria-label={`Rule on ${plural(cases, "dispute")} in ${task}`}
      >
        Rule
      </ButtonLink>
    </Row>
  );
}

function describe(trouble: Trouble, { task: { task }, judge: { key, classesBelow } }: TroubledRow) {
  const page = taskPath(task, "judges", key);
  const ways: Record<Trouble, [said: string, action: string, href: string]> = {
    drifted: ["has drifted", "See what changed", withQuery(taskPath(task, "drift"), { evaluator: key })],
    below: ["is below the bar", "See why", page],
    stale: ["needs fresh labels", "See how many", page],
    suspended: ["is suspended", "See what it takes", taskPath(task, "governance")],
    class: [`falls short on ${firstFew(classesBelow)}`, "See why", page],
  };
  return ways[trouble];
}

export function TroubledJudgeRow({ row }: { row: TroubledRow }) {
  const { task, judge } = row;
  const [said, action, href] = describe(troubleWith(judge)!, row);
  const name = evaluatorName(judge.key);
  const stakes = judge.suspended
    ? "It is suspended, so people decide its cases."
    : judge.authority === "blocking"
      ? "It has the authority to stop a case."
      : "It only advises, so it stops no case. If no one uses it, mute or retire it.";
  return (
    <Row title={`${name} ${said}`} detail={`In ${task.task}. ${stakes}`}>
      {task.simulated && <SimulatedBadge />}
      <ButtonLink icon={ArrowRight} href={href} aria-label={`${action}: ${name} in ${task.task}`}>
        {action}
      </ButtonLink>
    </Row>
  );
}

export function FailingCheckRow({ row: { task, check } }: { row: CheckRow }) {
  const { key, counts } = check;
  const name = evaluatorName(key);
  const { href } = verdictsFigure(task.task, counts, {
    evaluator: key,
    verdict: "fail",
    from: dayBefore(new Date(), WEEK),
  });
  return (
    <Row
      title={`“${name}” is failing`}
      detail={`In ${task.task}. It failed ${formatCount(counts.fail)} of ${plural(verdictCount(counts), "case")} in ${WEEK} days.`}
    >
      {task.simulated && <SimulatedBadge />}
      <ButtonLink icon={ArrowRight} href={href} aria-label={`Read the failures: ${name} in ${task.task}`}>
        Read the failures
      </ButtonLink>
    </Row>
  );
}
