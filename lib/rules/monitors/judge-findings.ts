import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatAge, formatBar, formatDay, formatRate, plural } from "@/lib/common/format";
import type { Query } from "@/lib/common/paths";
import { DAY_MS } from "@/lib/common/time";
import type { Evaluator } from "@/lib/schemas/declaration";
import type { Policy } from "@/lib/schemas/policy";
import type { Calibration } from "../calibration/calibrate";
import { dayOf } from "../calibration/calibration-data";
import { barOf, DOES, RATES } from "../calibration/hits";
import type { Measure } from "../calibration/measure";
import type { Standing } from "../calibration/status";
import { dayBefore } from "../dashboards/verdict-rates";
import { drawStep, importStep, inClass, stepTo, type Finding } from "./finding";

export type WatchedJudge = {
  judge: Evaluator & { key: string };
  calibration: Calibration;
  canDraw: boolean;
  standing: Standing;
  classStandings: Map<string, Standing>;
};

type Watch = { task: string; policy: Policy; now: Date };

export const judgeFindings = (watch: Watch, watched: WatchedJudge): Finding[] =>
  [drift, belowTheBar, underTheBar, ageing].flatMap((monitor) =>
    monitor(watch, watched).map((finding) => ({ ...finding, evaluator: watched.judge.key })),
  );

type Monitor = (watch: Watch, watched: WatchedJudge) => Omit<Finding, "evaluator">[];

/** With no case left to draw, labels need new cases first. */
const labelStep = (label: string, task: string, { judge, canDraw }: WatchedJudge, query?: Query) =>
  canDraw ? drawStep(label, task, judge, query) : importStep(task);

const figures = ({ tpr, tnr, pairs }: Measure, policy: Policy) =>
  `${plural(pairs, "labelled case")}: failures caught, ${formatRate(tpr, 0, barOf(policy, "tpr"))}; good work passed, ${formatRate(tnr, 0, barOf(policy, "tnr"))}.`;

const drift: Monitor = ({ task, policy }, watched) => {
  const { judge, calibration } = watched;
  const alarm = calibration.drift.standingAlarm;
  if (!alarm) return [];
  const day = dayOf(alarm.order);
  const does = alarm.rate === "tpr" ? "catches fewer failures" : "passes less good work";
  return [
    {
      kind: "drift",
      severity: "critical",
      class: null,
      subject: alarm.order,
      title: `${evaluatorName(judge.key)} has drifted: it ${does} than it did`,
      message:
        `The alarm rose on the cases of ${formatDay(day)}, and stands until later labels prove both rates again. ` +
        (calibration.overall.pairs
          ? `Since then, on ${figures(calibration.overall, policy)}`
          : "No later case has a label yet."),
      nextStep: labelStep("Sample the cases since", task, watched, { from: day }),
    },
  ];
};

/** The overall finding is left out while a drift alarm stands, since the drift alert already reports it. */
const belowTheBar: Monitor = ({ task, policy }, { judge, calibration, standing, classStandings }) =>
  [...(calibration.drift.standingAlarm ? [] : [[null, standing] as const]), ...classStandings]
    .filter(([, { status }]) => status === "below")
    .map(([name, { explanation }]) => ({
      kind: name === null ? "below" : "class_below",
      severity: name === null || judge.authority === "blocking" ? "critical" : "warning",
      class: name,
      title: `${evaluatorName(judge.key)} is below the bar${inClass(name)}`,
      message: `${explanation} On ${figures(name === null ? calibration.overall : calibration.classes.get(name)!, policy)}`,
      nextStep: stepTo("Read its mistakes", task, "cases", mistakesOf(judge, name, calibration)),
    }));

/** A blocking judge keeps its authority until it is shown to be below the bar. Its owner should hear sooner. */
const underTheBar: Monitor = ({ task, policy }, watched) => {
  const { judge, calibration, standing } = watched;
  if (judge.authority !== "blocking" || standing.status === "below") return [];
  const rate = RATES.find((it) => (calibration.overall[it].estimate ?? 1) < barOf(policy, it));
  if (!rate) return [];
  return [
    {
      kind: "under_bar",
      severity: "warning",
      class: null,
      title: `${evaluatorName(judge.key)} may be under the bar`,
      message:
        `It ${DOES[rate]} ${formatRate(calibration.overall[rate], 0, barOf(policy, rate))} of the time, against a bar of ${formatBar(barOf(policy, rate))}. ` +
        "That could still be chance, and more labels would tell.",
      nextStep: labelStep("Draw a sample", task, watched),
    },
  ];
};

/** The counted cases on which it went wrong in the way that it most often does. */
function mistakesOf({ key, property }: WatchedJudge["judge"], name: string | null, calibration: Calibration) {
  const { tpr, tnr, undecidedRate, counts } = name === null ? calibration.overall : calibration.classes.get(name)!;
  const errs = counts.goldFail.error + counts.goldPass.error > counts.goldFail.abstained + counts.goldPass.abstained;
  const ways = [
    { share: 1 - tpr.upper, gold: "fail", verdict: "pass" },
    { share: 1 - tnr.upper, gold: "pass", verdict: "fail" },
    { share: undecidedRate.lower, gold: undefined, verdict: errs ? "error" : "abstained" },
  ];
  const { gold, verdict } = ways.reduce((worst, way) => (way.share > worst.share ? way : worst));
  return { evaluator: key, property, class: name, gold, verdict, counted: true };
}

/** The warning comes a week ahead, or in the last quarter of a shorter limit. */
const warningDays = ({ maxCalibrationAgeDays }: Policy) => Math.min(7, maxCalibrationAgeDays / 4);

const ageing: Monitor = ({ task, policy, now }, watched) => {
  const {
    judge,
    standing: { status, explanation, expiresAt },
  } = watched;
  const from = dayBefore(now, policy.maxCalibrationAgeDays / 2);
  const shared = { class: null, nextStep: labelStep("Sample recent cases", task, watched, { from }) };
  const blocking = judge.authority === "blocking";
  if (status === "stale") {
    const message = `${explanation} No one knows how it does on today's work.`;
    const severity = blocking ? "critical" : "warning";
    return [
      { ...shared, kind: "stale", severity, title: `The calibration of ${evaluatorName(judge.key)} is stale`, message },
    ];
  }
  if (expiresAt === null || expiresAt - now.getTime() > warningDays(policy) * DAY_MS) return [];
  const message =
    `On ${formatDay(expiresAt)} it passes the limit of ${formatAge(policy.maxCalibrationAgeDays)}` +
    `${blocking ? ", and the judge is then suspended" : ""}. Labels on recent cases renew it.`;
  const title = `The calibration of ${evaluatorName(judge.key)} will soon be stale`;
  return [{ ...shared, kind: "stale_soon", severity: "warning", title, message }];
};
