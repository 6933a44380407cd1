import { withQuery } from "@/lib/common/paths";
import { dayBefore } from "@/lib/rules/dashboards/verdict-rates";
import { truthOf } from "@/test/simulated";
import { latency, percentile, timed, type Measurement, type Scenario } from "../scenario";

const RUNS = 60;
const TARGET = { unit: "ms", atMost: 300, growthAtMost: 2 } as const;

export const dashboards: Scenario = {
  name: "dashboards",
  async run(bench) {
    const { admin } = bench;
    const { task, path, property, evaluators } = await bench.labelled();
    const [a, b] = evaluators;
    const onGold = {
      overview: "/overview",
      calibration: `${path}/calibration`,
      trend: withQuery(`${path}/trend`, { evaluator: a }),
      "pass rate": withQuery(`${path}/pass-rate`, { evaluator: a }),
      comparison: withQuery(`${path}/comparison`, { a, b }),
    };
    const others = {
      "a task's health": `${path}/health`,
      "traffic by day": `${path}/traffic?by=day`,
      "traffic by class": `${path}/traffic?by=class`,
      alerts: `${path}/alerts`,
    };
    await admin.post(`${path}/samples`, { properties: [property], size: (RUNS + 1) * Object.keys(onGold).length });

    async function label() {
      const { assignment, case: subject } = await admin.post("/review/next", { task });
      const verdict = truthOf(Number(subject.id.replace("case-", "")));
      await admin.post(`/review/${assignment}/label`, { labels: [{ property, verdict, reason: "Simulated." }] });
    }
    await label();

    const measured: Measurement[] = [];
    const report = (what: string, value: number) =>
      measured.push({ what: `Dashboard, p95: ${what}`, value, ...TARGET });
    for (const [what, call] of Object.entries({ ...onGold, ...others })) {
      await admin.get(call);
      report(`${what}, warm`, (await latency(() => admin.get(call), RUNS)).p95);
    }
    for (const what of ["trend", "pass rate", "comparison"] as const) {
      const filter = (run: number) => ({ class: "billing", from: dayBefore(new Date(), 2 + Math.round(1.4 * run)) });
      report(
        `${what}, with a new filter`,
        (await latency((run) => admin.get(withQuery(onGold[what], filter(run))), RUNS)).p95,
      );
    }
    for (const [what, call] of Object.entries(onGold)) {
      const times: number[] = [];
      for (let run = 0; run < RUNS; run++) {
        await label();
        times.push(await timed(() => admin.get(call)));
      }
      report(`${what}, first after a label`, percentile(times, 0.95));
    }
    bench.note(
      "Dashboards: 2% of the cases have labels. A warm call finds the statistics on them already computed; a new filter " +
        "computes its own view; a new label makes the server compute them all again.",
    );
    return measured;
  },
};
