import type { Scenario } from "../scenario";

export const memory: Scenario = {
  name: "memory",
  async run({ db, seeded, peakMemory }) {
    await seeded();
    return [
      { what: "Peak memory of a process", value: peakMemory(), unit: "MB", atMost: db === "embedded" ? 1000 : 400 },
    ];
  },
};
