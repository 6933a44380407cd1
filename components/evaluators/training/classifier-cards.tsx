"use client";

import { Download } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Table, type Column } from "@/components/ui/table";
import { Term } from "@/components/ui/term";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatMoney, formatPercent, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useCan } from "@/lib/queries/me";
import { moreLabelsHelp } from "@/lib/rules/runner/training";
import type { ClassifierReport, TrainingView } from "@/lib/schemas/training";
import type { Subject } from "../methods/subject";
import { HANDPICKED } from "../wording";
import { RatesChart } from "./rates-chart";
import { UnsureCard } from "./unsure-card";

type Weak = ClassifierReport["classes"][number];
const WEAK_COLUMNS: Column<Weak>[] = [
  { header: "Class", term: "class", cell: (it) => it.class, className: "wrap-anywhere" },
  { header: "Failures missed", align: "right", cell: (it) => `${it.missed} of ${formatCount(it.fails)}` },
  { header: "Good work failed", align: "right", cell: (it) => `${it.wronged} of ${formatCount(it.passes)}` },
];

function teacherWords({ teacher }: ClassifierReport, name: string) {
  if (!teacher) return `${name} had judged no unlabelled case, so it taught nothing.`;
  const rates = (it: typeof teacher.with) => `${formatPercent(it.tpr)} and ${formatPercent(it.tnr)}`;
  const verdicts = `${plural(teacher.verdicts, "verdict")} of ${name}`;
  return teacher.used
    ? `It also learned from ${verdicts}. Without them the rates were ${rates(teacher.without)}.`
    : `It left out ${verdicts}, which did not clearly help: with them the rates were ${rates(teacher.with)}.`;
}

function curveWords({ curve }: ClassifierReport) {
  const helps = moreLabelsHelp(curve);
  if (helps === null) return "There are too few labels to draw a curve, so more would very likely help.";
  const [before, after] = curve.slice(-2).map(({ auc }) => formatPercent(1 - auc, 1));
  return `${helps ? "Probably" : "Probably little"}. It scores a fail above a pass ${after} of the time. With half the labels, that was ${before}.`;
}

function Drivers({ title, drivers }: { title: string; drivers: NonNullable<TrainingView["learned"]>["towardFail"] }) {
  return (
    <div className="min-w-0 space-y-2">
      <h3 className="font-medium">{title}</h3>
      <ul aria-label={title} className="flex flex-wrap gap-1.5">
        {drivers.map(({ name, isSignal }) => (
          <li key={`${isSignal} ${name}`} className="max-w-full overflow-hidden">
            <Badge tone={isSignal ? "accent" : "neutral"}>{isSignal ? name : `“${name}”`}</Badge>
          </li>
        ))}
        {!drivers.length && <li className="text-muted">Nothing stands out in the cases whose text is still stored.</li>}
      </ul>
    </div>
  );
}

function EmbeddingsCard({ cases, costUsd, refused, unread, without }: NonNullable<ClassifierReport["embeddings"]>) {
  return (
    <Card
      title={`Without embeddings it would catch ${formatPercent(without.tpr)} of failures, and pass ${formatPercent(without.tnr)} of good work`}
      description={
        <>
          If that is as good, a version on words alone is free and needs no endpoint. Embedding {plural(cases, "case")}{" "}
          for training cost {formatMoney(costUsd)}, so 1,000 verdicts cost about{" "}
          {formatMoney((1_000 * costUsd) / cases)}.
          {refused > 0 &&
            ` The endpoint gave no embedding for ${plural(refused, "case")}. A new case like that gets an error: if they are long, send fewer bytes.`}
          {unread > 0 && ` It did not learn from ${plural(unread, "label")}.`}
        </>
      }
    >
      <p className="max-w-prose">
        The words above are only part of what it goes by. An embedding is a list of numbers with no names, so nothing
        can show what it learned from them. A verdict’s reason says “its meaning” when the embedding drove it, and
        cannot say what in the text did.
      </p>
    </Card>
  );
}

export function ClassifierCards({
  task,
  runnable,
  report,
  learned,
}: Subject & TrainingView & { report: ClassifierReport }) {
  const { id, key, method, status } = runnable;
  const { crossValidated, passes, fails, leftOut, leftOutShare, erased, curve, classes } = report;
  const mayPick = useCan()("samples.draw") && status !== "archived";
  const weights = (
    <ButtonLink download icon={Download} href={`/api/v1${taskPath(task.task, "runnables", id, "weights")}`}>
      Weights
    </ButtonLink>
  );
  return (
    <>
      <Card
        title={`In cross-validation it catches ${formatPercent(crossValidated.tpr)} of failures, and passes ${formatPercent(crossValidated.tnr)} of good work`}
        description={
          <>
            That is an estimate from the {plural(passes + fails, "label")} that it was trained on, {formatCount(fails)}{" "}
            of them fails. Its status rests on the {formatPercent(leftOutShare)} of <Term id="group">groups</Term> that
            it never saw
            {leftOut > 0 && `, which hold ${plural(leftOut, "working label")}`}.{report.handpicked && ` ${HANDPICKED}`}
            {erased > 0 && ` It could not read ${plural(erased, "erased case")}.`}
            {method.kind === "classifier" &&
              method.teacher &&
              ` ${teacherWords(report, evaluatorName(method.teacher))}`}
          </>
        }
        actions={weights}
      >
        {learned && (
          <div className="grid gap-x-8 gap-y-4 border-t pt-4 md:grid-cols-2">
            <Drivers title="What speaks for a fail" drivers={learned.towardFail} />
            <Drivers title="What speaks for a pass" drivers={learned.towardPass} />
          </div>
        )}
      </Card>
      {report.embeddings && <EmbeddingsCard {...report.embeddings} />}
      <div className={classes.length ? "grid gap-4 lg:grid-cols-2" : undefined}>
        <RatesChart
          title="Would more labels help?"
          description={curveWords(report)}
          empty={curve.length < 2 && curveWords(report)}
          subject={key}
          rows={curve}
          x={{ name: "Labels", column: "labels", value: ({ labels }) => labels, format: formatCount }}
        />
        {classes.length > 0 && (
          <Card
            flush
            title="Where it is weak"
            description="The classes in which cross-validation found it wrong most often."
          >
            <Table label="Where it is weak" columns={WEAK_COLUMNS} rows={classes} rowKey={(it) => it.class} />
          </Card>
        )}
      </div>
      {mayPick && <UnsureCard task={task} runnable={runnable} />}
    </>
  );
}
