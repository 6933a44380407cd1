import { unique } from "@/test/http";
import { overLimit } from "@/test/over-limit";
import { declareSimulatedTask } from "@/test/simulated";
import { type Scenario, timed } from "../scenario";

export const limits: Scenario = {
  name: "limits",
  async run({ admin }) {
    const task = unique("limits");
    await declareSimulatedTask(admin, task);
    const times: number[] = [];
    for (const [what, { prepare, status }] of Object.entries(overLimit)) {
      const send = prepare(admin, task);
      const refuse = async () => {
        if ((await send()) !== status) throw new Error(`The server did not answer ${status} to ${what}.`);
      };
      times.push(await timed(refuse));
    }
    return [{ what: "Slowest refusal of input past a limit", value: Math.max(...times), unit: "ms", atMost: 1000 }];
  },
};
