import { existsSync, openAsBlob, readFileSync } from "node:fs";
import { unique } from "@/test/http";
import { finishImport, startImport } from "@/test/simulated";
import { measureMlflow, NQ301 } from "../mlflow";
import { latency, type Measurement, type Scenario, timed } from "../scenario";

export const nq301: Scenario = {
  name: "nq301",
  async run({ admin, note }) {
    if (!existsSync(NQ301)) {
      note(`NQ301 was not measured: ${NQ301} is missing.`);
      return [];
    }
    const task = unique("nq301");
    const mapping = { ...(JSON.parse(readFileSync(`${NQ301}/mapping.json`, "utf8")) as object), task };
    const file = await openAsBlob(`${NQ301}/nq301.csv`);
    const importMs = await timed(async () => finishImport(admin, await startImport(admin, { mapping, file })));
    const { first, median } = await latency(() => admin.get(`/tasks/${task}/calibration`));
    const measured: Measurement[] = [
      { what: "NQ301: import", value: importMs / 1000, unit: "s", atMost: 2 },
      { what: "NQ301: calibration, first call", value: first, unit: "ms", atMost: 100 },
      { what: "NQ301: calibration, median", value: median, unit: "ms", atMost: 100 },
    ];
    const peer = await measureMlflow(note);
    if (!peer) return measured;
    return [
      ...measured,
      { what: "NQ301: confusion counts from MLflow", value: peer.countsMs, unit: "ms" },
      { what: "NQ301: calibration against MLflow, median", value: peer.countsMs / median, unit: "×", atLeast: 100 },
    ];
  },
};
