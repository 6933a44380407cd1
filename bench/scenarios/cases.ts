import { caseId } from "@/test/simulated";
import { latency, timed, type Measurement, type Scenario } from "../scenario";

const EXPORTED = 50_000;

export const cases: Scenario = {
  name: "cases",
  async run(bench) {
    const { admin } = bench;
    const { path, evaluators } = await bench.labelled();
    const judged = `evaluator=${encodeURIComponent(Object.values(evaluators)[0]!)}`;
    const lists = {
      "first page": "",
      "one cell of the confusion matrix": `${judged}&gold=fail&verdict=pass&counted=true`,
      "a judge's fails": `${judged}&verdict=fail`,
      "one request of a search for one old case": `q=${caseId(0)}`,
    };
    const measured: Measurement[] = [];
    for (const [what, query] of Object.entries(lists)) {
      const { median } = await latency(() => admin.get(`${path}/cases?${query}`), 7);
      measured.push({ what: `Case list: ${what}`, value: median, unit: "ms" });
    }

    const from = await startOfNewest(admin, path, EXPORTED);
    const { count } = await admin.get(`${path}/case-count?${judged}&from=${from}`);
    for (const format of ["csv", "jsonl", "xlsx"]) {
      const ms = await timed(async () => {
        const response = await admin.send("GET", `${path}/export?format=${format}&from=${from}`);
        if (!response.ok) throw new Error(`The export answered ${response.status}.`);
        await response.body!.pipeTo(new WritableStream());
      });
      const what = `Export of ${count.toLocaleString("en")} cases as ${format}`;
      measured.push({ what, value: ms / 1000, unit: "s", atMost: 5 });
    }
    return measured;
  },
};

/** The time of the oldest among the newest so many cases. */
async function startOfNewest(admin: Parameters<Scenario["run"]>[0]["admin"], path: string, count: number) {
  let from = "";
  for (let cursor: string | null = "", seen = 0; cursor !== null && seen < count; seen += 500) {
    const page: { cases: { occurredAt: string }[]; nextCursor: string | null } = await admin.get(
      `${path}/cases?limit=500&cursor=${cursor}`,
    );
    [from, cursor] = [page.cases.at(-1)!.occurredAt, page.nextCursor];
  }
  return from;
}
