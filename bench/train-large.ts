// Trains on simulated examples as a job does, in a process of its own so that its memory can be read.
import { seededRandom } from "@/lib/common/random";
import { trainOffThread } from "@/lib/server/work/training/train-off-thread";
import { simulatedText } from "./simulated-text";

const PAGE = 250;
const [total, random] = [Number(process.argv[2]), seededRandom("large")];

function* pages() {
  for (let from = 0; from < total; from += PAGE) {
    yield Array.from({ length: Math.min(PAGE, total - from) }, (_, at) => {
      const { pass, ...text } = simulatedText(random);
      return { group: String(from + at), pass, text };
    });
  }
}

const [start, before] = [performance.now(), process.memoryUsage.rss()];
const work = { pages: pages(), total, bars: { minTpr: 0.8, minTnr: 0.8 }, onProgress: async () => {} };
if (!(await trainOffThread(work)).informative) throw new Error("It learned nothing.");
const megabytes = (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20;
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, megabytes }));
