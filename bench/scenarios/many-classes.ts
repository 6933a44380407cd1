import { withQuery } from "@/lib/common/paths";
import { unique } from "@/test/http";
import * as simulated from "@/test/simulated";
import { latency, timed, type Measurement, type Scenario } from "../scenario";

const CLASSES = 1_000;
const CASES = 5_000;

export const manyClasses: Scenario = {
  name: "many-classes",
  async run({ admin, note }) {
    const [task, other] = [unique("classes"), unique("other")];
    for (const name of [task, other]) await simulated.declareSimulatedTask(admin, name);
    await admin.post(`/tasks/${other}/cases`, { cases: simulated.simulatedCases(0, 1) });
    const numbers = Array.from({ length: CASES }, (_, n) => n);
    const file = simulated.simulatedImport(task, numbers, CASES, (n) => ({ class: `class ${n % CLASSES}` }));
    await simulated.finishImport(admin, await simulated.startImport(admin, file));

    const [a, b] = simulated.EVALUATORS;
    const path = `/tasks/${task}`;
    const calls = {
      calibration: `${path}/calibration`,
      comparison: withQuery(`${path}/comparison`, { a, b }),
      traffic: `${path}/traffic?by=class`,
    };
    const measured: Measurement[] = [];
    const report = (what: string, value: number, unit: Measurement["unit"]) =>
      measured.push({ what: `1,000 classes: ${what}`, value, unit });
    for (const [what, call] of Object.entries(calls)) {
      report(`${what}, size`, JSON.stringify(await admin.get(call)).length / 2 ** 20, "MB");
      report(what, (await latency(() => admin.get(call), 5)).median, "ms");
    }

    // A new policy has every judge calibrated again.
    await admin.patch(`${path}/policy`, { minTpr: 0.86 });
    let isDone = false;
    const calibrating = timed(() => admin.get(calls.calibration)).finally(() => (isDone = true));
    const askGate = () => admin.post(`/tasks/${other}/cases/${simulated.caseId(0)}/gate`);
    let longest = 0;
    do longest = Math.max(longest, await timed(askGate));
    while (!isDone);
    report("calibration, computed again", await calibrating, "ms");
    report("the longest wait at another task's gate meanwhile", longest, "ms");
    note("Many classes: 5,000 labelled cases and three judges, one of them below its bar.");
    return measured;
  },
};
