import type { Command } from "commander";
import type { CalibrationReport, JudgeCalibration } from "@/lib/client";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatAge, formatBar, formatCount, formatRate } from "@/lib/common/format";
import { quote } from "@/lib/common/problem";
import { describeGroups, describeNewest, describeOpenRange } from "@/lib/rules/calibration/describe-labels";
import { answer, connect, remoteCommand, type RemoteOptions } from "../support/remote";
import { table } from "../support/terminal";

type Options = RemoteOptions & { evaluator?: string; class?: string; from?: string; to?: string; check?: boolean };

export function calibrationCommand(program: Command): void {
  remoteCommand(program, "calibration", {
    yes: "done; with --check, every judge shown meets the bar",
    no: "with --check, a judge is below the bar or stale",
    undecided: "with --check, a judge needs more labels or fresh ones, or there is none",
  })
    .description("show how each judge does against people's labels")
    .argument("<task>")
    .option("--evaluator <key>", "only this judge")
    .option("--class <name>", "only cases of this class")
    .option("--from <date>", "count cases from this day or time; a status never depends on dates")
    .option("--to <date>", "count cases up to this day or time")
    .option("--check", "let the exit code say whether the judges meet the bar")
    .action(async (task: string, options: Options) => {
      const { evaluator, from, to } = options;
      const report = await connect(options).calibration(task, { class: options.class, from, to });
      const judges = report.evaluators.filter(({ key }) => key === (evaluator ?? key));
      if (evaluator && !judges.length) {
        const keys = report.evaluators.map(({ key }) => key).join(", ") || "none";
        throw new Error(`${task} has no judge ${quote(evaluator)}. It has ${keys}.`);
      }
      const { minTpr, minTnr } = report.bars;
      const lines = [
        `The bar: catch ${formatBar(minTpr)} of failures and pass ${formatBar(minTnr)} of good work.`,
        "",
        ...table([
          ["Judge", "Status", "Catches failures", "Passes good work", "Labelled", "Age"],
          ...judges.map((it) => row(it, report.bars)),
        ]),
        "",
        ...judges.map(account),
      ];
      const shown = judges.length ? lines : [`${task} has no judge yet.`];
      answer(options, { ...report, evaluators: judges }, shown, options.check ? outcomeOf(judges) : "yes");
    });
}

const account = (judge: JudgeCalibration) =>
  [
    `${evaluatorName(judge.key)}: ${judge.explanation}`,
    judge.possiblyTuned &&
      `Label fresh cases${judge.canAttest ? ", or attest on its page that it never saw the older labels" : ""}.`,
    ...[describeOpenRange, describeNewest, describeGroups].map((describe) => describe(judge)),
  ]
    .filter(Boolean)
    .join(" ");

const row = (
  { key, status, suspended, possiblyTuned, tpr, tnr, pairs, calibrationAgeDays }: JudgeCalibration,
  { minTpr, minTnr }: CalibrationReport["bars"],
) => [
  key,
  [status, suspended && "suspended", possiblyTuned && "possibly tuned"].filter(Boolean).join(", "),
  formatRate(tpr, 0, minTpr),
  formatRate(tnr, 0, minTnr),
  formatCount(pairs),
  formatAge(calibrationAgeDays),
];

function outcomeOf(judges: JudgeCalibration[]) {
  if (judges.some(({ status }) => status === "below" || status === "stale")) return "no";
  return judges.length && judges.every(({ status }) => status === "meets") ? "yes" : "undecided";
}
