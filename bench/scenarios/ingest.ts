import { measureMlflow } from "../mlflow";
import { rawRate } from "../raw-limit";
import { type Measurement, percentile, type Scenario } from "../scenario";
import { searchIndexed } from "../seed";

export const ingest: Scenario = {
  name: "ingest",
  async run(bench) {
    const { path, start, acknowledged } = await bench.seeded();
    if (!bench.isBaseline) await searchIndexed(bench.admin, path);
    const indexedRate = bench.isBaseline ? NaN : bench.cases / ((performance.now() - start) / 1000);
    const rate = bench.cases / (acknowledged.at(-1)! / 1000);
    const raw = await rawRate(bench);
    const measured: Measurement[] = [
      { what: "Ingest over HTTP, three verdicts a case", value: rate, unit: "cases/s" },
      { what: "Ingest: the same rows by raw unnest", value: raw, unit: "cases/s" },
      { what: "Ingest against raw unnest", value: rate / raw, unit: "×", atLeast: 0.5 },
      { what: "Ingest, until the search index has caught up", value: indexedRate, unit: "cases/s" },
      { what: "Ingest with its index against raw unnest", value: indexedRate / raw, unit: "×", atLeast: 0.5 },
      { what: "Ingest: last batches against the first", value: slowdown(acknowledged), unit: "×", atMost: 1.5 },
    ];
    const peer = await measureMlflow(bench.note);
    if (!peer) return measured;
    return [
      ...measured,
      { what: "Ingest: MLflow", value: peer.casesPerSecond, unit: "cases/s" },
      { what: "Ingest against MLflow", value: rate / peer.casesPerSecond, unit: "×", atLeast: 100 },
    ];
  },
};

/** Median gaps between acknowledgements. The very first batch also warms the server up, and would flatter the rest. */
function slowdown(acknowledged: number[]): number {
  const gaps = acknowledged.slice(1).map((time, index) => time - acknowledged[index]!);
  return gaps.length < 10 ? NaN : percentile(gaps.slice(-5), 0.5) / percentile(gaps.slice(0, 5), 0.5);
}
