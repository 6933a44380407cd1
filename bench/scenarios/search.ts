import { seededRandom } from "@/lib/common/random";
import { unique } from "@/test/http";
import { declareSimulatedTask } from "@/test/simulated";
import { timed, type Measurement, type Scenario } from "../scenario";
import { searchIndexed } from "../seed";

const TRACE_BYTES = 50_000;
const BATCH = 100;
const VOCABULARY = 50_000;
/** Made of the same syllables as the rest, so that every trace holds most of their parts. */
const [RARE, ABSENT] = ["retainerstionly", "contermining"];
const SYLLABLES = `the re in on at en ter con de er al ti ing ly es an or is ar st ed tion pro ma ni ca le so ver ex
  un mi tai ner com per di lo ra ve ment ous ble ch wh ow ck ph qu ight ba fu gi ho ju ke nu po sy wa zo`.split(/\s+/);

/** Agents' traces: steps with ids and times, and words that are each about as frequent as in a language. */
function simulatedTraces() {
  const random = seededRandom("traces");
  const below = (count: number) => Math.floor(random() * count);
  const spell = (rank: number) =>
    Array.from(
      { length: 1 + below(2) + Number(rank > 100) + Number(rank > 3_000) },
      () => SYLLABLES[below(SYLLABLES.length)],
    );
  const words = Array.from({ length: VOCABULARY }, (_, rank) => spell(rank).join(""));
  const sentence = () => Array.from({ length: 30 }, () => words[Math.floor(VOCABULARY ** random()) - 1]).join(" ");
  const steps = Array.from(
    { length: 30_000 },
    () => `[${below(2 ** 32).toString(16)} +${below(9_000)}ms] ${sentence()}.`,
  );
  const trace = (n: number, extra: string) => {
    let output = "";
    while (output.length < TRACE_BYTES) output += `${steps[below(steps.length)]}\n`;
    return { id: `trace-${n}`, input: sentence(), output: output + extra };
  };
  return { trace, common: words.slice(10).find((word) => word.length > 4)! };
}

/** A trace for every 50 cases, so 20,000 at a million. */
export const search: Scenario = {
  name: "search",
  async run({ admin, cases, isBaseline }) {
    const count = BATCH * Math.ceil(cases / 50 / BATCH);
    const task = unique("traces");
    const path = `/tasks/${task}`;
    await declareSimulatedTask(admin, task);
    const { trace, common } = simulatedTraces();
    const holdsRare = (n: number) => n % (count / 4) === 0;
    const storing = await timed(async () => {
      for (let from = 0; from < count; from += BATCH) {
        const batch = Array.from({ length: BATCH }, (_, at) => trace(from + at, holdsRare(from + at) ? RARE : ""));
        await admin.post(`${path}/cases`, { cases: batch });
      }
    });
    const of = `${count.toLocaleString("en")} traces of 50 KB`;
    const measured: Measurement[] = [{ what: `Search: storing ${of}`, value: storing / 1000, unit: "s" }];
    if (!isBaseline) {
      const lag = await timed(() => searchIndexed(admin, path));
      const { bytes } = await admin.get(`${path}/search-index`);
      measured.push(
        { what: "Search: until their index has caught up", value: lag / 1000, unit: "s" },
        { what: "Search: the index's size against the text's", value: bytes / (count * TRACE_BYTES), unit: "×" },
      );
    }

    const searches = {
      "a rare word": [RARE, 4],
      "an absent word": [ABSENT, 0],
      "a common word": [common, 50],
    } as const;
    for (const [what, [word, expected]] of Object.entries(searches)) {
      async function firstPage() {
        const page = await admin.get(`${path}/cases?q=${word}&limit=50`);
        if (page.cases.length !== expected) throw new Error(`${word} was found in ${page.cases.length} cases.`);
      }
      const value = await timed(firstPage);
      measured.push({ what: `Search: first page of ${of}, for ${what}`, value, unit: "ms", atMost: 1_000 });
    }
    return measured;
  },
};
