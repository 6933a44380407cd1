import { truthOf } from "@/test/simulated";
import { latency, percentile, timed, type Scenario } from "../scenario";

const RUNS = 40;
const TARGET = { unit: "ms", atMost: 300 } as const;

export const failureModes: Scenario = {
  name: "failure-modes",
  async run(bench) {
    const { admin } = bench;
    const { task, path, property } = await bench.labelled();
    const read = () => admin.get(`${path}/failure-modes`);
    const { labelled, tags } = await read();
    if (!tags.length) throw new Error("The seeded labels have no failure modes.");
    const warm = await latency(read, RUNS);

    await admin.post(`${path}/samples`, { properties: [property], size: RUNS });
    const afterLabel: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      const { assignment, case: subject } = await admin.post("/review/next", { task });
      const verdict = truthOf(Number(subject.id.replace("case-", "")));
      await admin.post(`/review/${assignment}/label`, { labels: [{ property, verdict, reason: "Simulated." }] });
      afterLabel.push(await timed(read));
    }
    bench.note(`Failure modes: ${labelled.toLocaleString("en")} labels, whose failures have ${tags.length} tags.`);
    return [
      { what: "Failure modes, p95: warm", value: warm.p95, ...TARGET },
      { what: "Failure modes, p95: first after a label", value: percentile(afterLabel, 0.95), ...TARGET },
    ];
  },
};
