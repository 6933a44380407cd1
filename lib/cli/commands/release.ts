import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { formatPercent } from "@/lib/common/format";
import {
  comparisonSentence,
  decisionSentence,
  trialWords,
  uncheckedSentence,
  worstFirst,
} from "@/lib/rules/release/wording";
import type { ReleaseReport } from "@/lib/schemas/suite";
import { answer, callingCommand, connect, seconds, type RemoteOptions } from "../support/remote";
import { table } from "../support/terminal";

/** A run about which there is no answer is incomplete too, so that 1 always means that the work failed. */
const CODES = { pass: 0, fail: 1, incomplete: 2 };

const POLL_MS = 1_000;

type Options = RemoteOptions & { worker: string; against?: string; junit?: string; wait?: number };

export function releaseCommand(program: Command): void {
  callingCommand(program, "release", [
    `  ${CODES.pass}  pass`,
    `  ${CODES.fail}  fail`,
    `  ${CODES.incomplete}  incomplete, or no answer: wrong usage, a refusal, or the console cannot be reached`,
  ])
    .description("decide a worker's release on its trials of a suite")
    .argument("<task>")
    .argument("<suite>")
    .requiredOption("--worker <name>", "the worker that the trials name")
    .option("--against <name>", "the worker to compare with, instead of the one before it")
    .option("--junit <file>", "also write the report as JUnit XML")
    .option("--wait <seconds>", "how long to wait for verdicts on trials that were sent", seconds)
    .exitOverride(({ exitCode }) => process.exit(exitCode && CODES.incomplete))
    .action(async (task: string, suite: string, options: Options) => {
      process.exitCode = CODES.incomplete;
      const { worker, against, junit, wait = 0 } = options;
      const [client, deadline] = [connect(options), Date.now() + wait * 1000];
      const ask = () => client.release(task, suite, { worker, against });
      let report = await ask();
      while (awaitsVerdicts(report) && Date.now() < deadline) report = await sleep(POLL_MS).then(ask);
      if (junit) (await import("../support/junit")).toJunit(report).writeTo(junit);
      answer(options, report, describe(report));
      process.exitCode = CODES[report.decision];
    });
}

const awaitsVerdicts = ({ decision, scenarios }: ReleaseReport) =>
  decision === "incomplete" && scenarios.some(({ undecided }) => undecided);

function describe(report: ReleaseReport): string[] {
  const { worker, decision, suite, version, k, passHatK, passAtK, previous } = report;
  const scenarios = worstFirst(report.scenarios).map((it) => [
    it.status.toUpperCase(),
    it.id,
    trialWords(it),
    [
      it.irreversible && "cannot be undone",
      it.regression && "regression",
      previous?.broke.includes(it.id) && "broke",
      previous?.fixed.includes(it.id) && "fixed",
      it.failedCases.length &&
        `failed: ${it.failedCases.slice(0, 3).join(" ")}${it.failedCases.length > 3 ? " …" : ""}`,
    ]
      .filter(Boolean)
      .join(", "),
  ]);
  const unchecked = uncheckedSentence(report);
  return [
    `${decisionSentence(worker, decision, suite)}, version ${version}.`,
    comparisonSentence(report) ?? "There is no earlier worker to compare with.",
    `pass^${k} ${formatPercent(passHatK)}, pass@${k} ${formatPercent(passAtK)}.`,
    ...(unchecked ? [`${unchecked} Ask for labels from the report, on the task's Releases tab.`] : []),
    "",
    "Checks",
    ...worstFirst(report.checks).flatMap(({ status, name, message, blindSpot }) => [
      `  ${status.toUpperCase()}  ${name}: ${message}`,
      `        A green leaves open ${blindSpot}.`,
    ]),
    "",
    "Scenarios",
    ...table(scenarios).map((line) => `  ${line}`),
  ];
}
