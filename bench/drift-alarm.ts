import { firstAlarm, HISTORY } from "@/test/drift-histories";
import { percentile } from "./scenario";

// How soon the drift alarm rises, and how often it rises for nothing. It is seeded, and needs no server.

const YEARS = 500;
const JUDGES = [
  [0.95, 0.55],
  [0.95, 0.7],
  [0.95, 0.95],
  [0.9, 0.9],
  [0.85, 0.85],
] as const;

const spread = (values: number[]) => `${percentile(values, 0.5)} / ${percentile(values, 0.9)}`;

console.log(`${YEARS} simulated years of each judge. A delay is given as its median / 90th percentile.`, HISTORY);
console.table(
  JUDGES.map(([before, after]) => {
    const alarms = Array.from({ length: YEARS }, (_, seed) => firstAlarm(seed, before, after) ?? []).flat();
    const caught = alarms.filter(({ days, rate }) => after < before && days > 0 && rate === "tpr");
    return {
      TPR: before === after ? `steady ${before}` : `${before} to ${after}`,
      "false alarms": alarms.length - caught.length,
      ...(caught.length && {
        caught: caught.length,
        "delay in labelled failures": spread(caught.map(({ failures }) => failures)),
        "delay in days": spread(caught.map(({ days }) => days)),
      }),
    };
  }),
);
