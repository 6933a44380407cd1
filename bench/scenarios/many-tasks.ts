import pLimit from "p-limit";
import { unique, type Caller } from "@/test/http";
import { declareSimulatedTask, PROPERTY, simulatedCases } from "@/test/simulated";
import { timeToDraw, withPage } from "../browser";
import { latency, type Measurement, type Scenario } from "../scenario";

const SIZES = [50, 500] as const;
const CASES = 20;
/** The second is for the baseline, whose Home has a card for each task. */
const HOME_TABLE = "table[aria-label='Tasks and judges'], section[aria-label^=many_] table";

export async function addTask(admin: Caller, task: string) {
  await declareSimulatedTask(admin, task);
  await admin.post(`/tasks/${task}/cases`, { cases: simulatedCases(0, CASES) });
  await admin.post(`/tasks/${task}/samples`, { properties: [PROPERTY], size: CASES / 2 });
}

async function readText(admin: Caller, path: string) {
  const response = await admin.send("GET", path);
  if (!response.ok) throw new Error(`GET ${path}: ${response.status}`);
  return response.text();
}

export const manyTasks: Scenario = {
  name: "many-tasks",
  async run({ admin, note }) {
    const limit = pLimit(4);
    const measured: Measurement[] = [];
    const before = new Map<string, number>();
    let added = 0;
    for (const size of SIZES) {
      const names = Array.from({ length: size - added }, () => unique("many"));
      await Promise.all(names.map((task) => limit(() => addTask(admin, task))));
      added = size;
      const answer = async (path: string) => (await latency(() => readText(admin, path), 5)).median;
      const times = {
        "GET /home": await answer("/home"),
        "GET /overview": await answer("/overview"),
        "GET /overview?rows=60, as Home asks": await answer("/overview?rows=60"),
        "GET /metrics": await answer("/metrics"),
        "Home, drawn": await withPage(admin, (page) => timeToDraw(page, "/", HOME_TABLE)),
      };
      for (const [what, value] of Object.entries(times)) {
        measured.push({ what: `${size} tasks: ${what}`, value, unit: "ms" });
        const smaller = before.get(what);
        const target = what === "Home, drawn" && { atMost: 3 };
        if (smaller)
          measured.push({
            what: `${what}: ${size} tasks over ${SIZES[0]}`,
            value: value / smaller,
            unit: "×",
            ...target,
          });
        before.set(what, value);
      }
    }
    note(`Many tasks: each has three judges, ${CASES} cases and a sample. They are beside those of earlier scenarios.`);
    return measured;
  },
};
