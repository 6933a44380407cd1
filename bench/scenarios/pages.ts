import pLimit from "p-limit";
import { taskPath } from "@/lib/common/paths";
import { ROLES } from "@/lib/schemas/roles";
import { addPerson, unique, type Caller } from "@/test/http";
import * as simulated from "@/test/simulated";
import { timeToDraw, withPage } from "../browser";
import type { Measurement, Scenario } from "../scenario";
import { addTask } from "./many-tasks";

const TASKS = 200;
const JUDGES = 30;
const CASES = 1_000;

/** A task with all its cases labelled, three workers, and judges that are each wrong more often than the last. */
async function taskOfThirtyJudges(admin: Caller) {
  const task = unique("thirty_judges");
  const versions = Array.from({ length: JUDGES }, (_, at) => `v${at + 1}`);
  const verdictOf = (n: number, at: number) => {
    const isWrong = (n * 37 + at * 11) % 101 <= at;
    return (simulated.truthOf(n) === "pass") !== isWrong ? "pass" : "fail";
  };
  const numbers = Array.from({ length: CASES }, (_, n) => n);
  const { mapping, file } = simulated.simulatedImport(task, numbers, CASES, (n) => ({
    worker: `prompt ${n % 3}`,
    ...Object.fromEntries(versions.map((version, at) => [version, verdictOf(n, at)])),
  }));
  const verdicts = versions.map((version) => ({ column: version, technique: "llm_judge", version }));
  const id = await simulated.startImport(admin, { mapping: { ...mapping, worker: "worker", verdicts }, file });
  await simulated.finishImport(admin, id);
  await admin.post(`/tasks/${task}/monitor`);
  return task;
}

/** No part of the page is still loading, and this is on it. */
const settledWith = (last: string) => `:not(:has([aria-label=Loading])) ${last}`;
const inTask = (last: string) => `main:has([aria-label='The way to autonomy'])${settledWith(last)}`;

/** Each page of a task, with what it draws last. */
const TASK_PAGES = [
  ["Calibration", "", "[data-rate-bar]"],
  ["A judge", `/judges/${simulated.PROPERTY}:llm_judge:v${JUDGES}`, "table"],
  ["Compare", "/compare", "section"],
  ["Drift", "/drift", ".recharts-surface"],
  ["Evaluators", "/evaluators", "section"],
  ["Workers", "/workers", "section"],
  ["Cases", "/cases", "ul[aria-label=Cases]"],
  ["Failure modes", "/failure-modes", "table"],
  ["Releases", "/releases", "section"],
  ["Samples", "/samples", "table"],
  ["Agreement", "/agreement", "section"],
  ["Governance", "/governance", "section"],
  ["Settings", "/settings", "section"],
] as const;

export const pages: Scenario = {
  name: "pages",
  async run({ admin, isBaseline, note }) {
    if (isBaseline) return [];
    const limit = pLimit(4);
    const others = Array.from({ length: TASKS - 1 }, () => unique("pages"));
    await Promise.all(others.map((task) => limit(() => addTask(admin, task))));
    const task = await taskOfThirtyJudges(admin);
    // Someone limited to these tasks sees the same pages whichever scenarios ran before.
    const { api } = await addPerson(admin, [...ROLES], { tasks: [task, ...others] });
    const addresses = [
      ["Home", "/", `main${settledWith("table[aria-label='Tasks and judges']")}`],
      ...TASK_PAGES.map(([name, path, last]) => [name, taskPath(task) + path, inTask(last)] as const),
    ] as const;
    note(
      `Pages: ${TASKS} tasks. The one that is opened has ${JUDGES} judges and ${CASES} labelled cases; the others have three judges.`,
    );
    return withPage(api, async (page) => {
      const measured: Measurement[] = [];
      for (const [name, address, last] of addresses) {
        const value = await timeToDraw(page, address, last);
        measured.push({ what: `${JUDGES} judges, ${TASKS} tasks: ${name}, drawn`, value, unit: "ms", atMost: 1_000 });
      }
      return measured;
    });
  },
};
