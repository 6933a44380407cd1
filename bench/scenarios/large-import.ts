import { createWriteStream, openAsBlob } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { unique } from "@/test/http";
import { finishImport, startImport } from "@/test/simulated";
import { label, seatReviewers } from "../labelling";
import { percentile, type Scenario, timed } from "../scenario";

const MB = 1024 * 1024;
const FULL_SIZE = { cases: 100_000, bytes: 1024 * MB };

export const largeImport: Scenario = {
  name: "large-import",
  async run({ admin, cases, memory }) {
    const folder = await mkdtemp(join(tmpdir(), "touchstone-bench-"));
    try {
      const path = join(folder, "cases.jsonl");
      await pipeline(lines(Math.min(1, cases / FULL_SIZE.cases) * FULL_SIZE.bytes), createWriteStream(path));
      const file = await openAsBlob(path);
      const task = unique("large");
      const reviewers = await seatReviewers(admin, task);

      const before = memory();
      let [peak, running, rows] = [before, true, 0];
      const watch = setInterval(() => (peak = Math.max(peak, memory())), 100);
      const importing = timed(async () => {
        ({ rows } = await finishImport(admin, await startImport(admin, { mapping: { ...MAPPING, task }, file })));
      }).finally(() => {
        running = false;
        clearInterval(watch);
      });
      const [ms, ...waits] = await Promise.all([importing, ...reviewers.map((it) => label(it, task, () => running))]);

      const what = `Import of ${Math.round(file.size / MB).toLocaleString("en")} MB of JSONL`;
      return [
        { what, value: ms / 1000, unit: "s" },
        { what: `${what}: rate, at 4 KB a row`, value: rows / (ms / 1000), unit: "rows/s" },
        { what: `${what}: added memory`, value: peak - before, unit: "MB", atMost: 300 },
        { what: `${what}: labels given meanwhile`, value: waits.flat().length, unit: "", atLeast: 1 },
        { what: `${what}: a label and the next case, p95`, value: percentile(waits.flat(), 0.95), unit: "ms" },
      ];
    } finally {
      await rm(folder, { recursive: true });
    }
  },
};

const MAPPING = {
  id: "id",
  input: "input",
  output: "output",
  class: "class",
  verdicts: ["a", "b", "c"].map((version) => ({
    column: `judges.${version}.verdict`,
    reason: `judges.${version}.reason`,
    technique: "llm_judge",
    version,
  })),
};

/** Makes texts whose words are scrambled, so that they compress no better than prose. */
export function scrambledText() {
  const words = Array.from({ length: 200_000 }, (_, n) => (Math.imul(n * n, 0x9e3779b1) >>> 20).toString(36).repeat(2));
  const prose = words.join(" ");
  return (n: number, length: number) => prose.slice((n * 7919) % 1_000_000).slice(0, length);
}

function* lines(bytes: number) {
  const text = scrambledText();
  for (let n = 0, written = 0; written < bytes; n++) {
    const judge = (k: number) => ({ verdict: (n + k) % 4 ? "pass" : "fail", reason: text(n + k, 200) });
    const judges = { a: judge(1), b: judge(2), c: judge(3) };
    const row = { id: `row-${n}`, input: text(n + 4, 1_300), output: text(n, 2_000), class: `c${n % 5}`, judges };
    const line = `${JSON.stringify(row)}\n`;
    written += line.length;
    yield line;
  }
}
