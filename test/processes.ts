import { readFileSync } from "node:fs";

/** One of the files in which Linux describes a process. Empty on another system, and once the process has gone. */
function procFile(pid: number | undefined, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

export const childrenOf = (pid: number | undefined) =>
  procFile(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);

/** What a process holds (`VmRSS`) or the most that it has held (`VmHWM`), in MB. NaN where that cannot be read. */
export const memoryOf = (pid: number | undefined, field: "VmHWM" | "VmRSS") =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(procFile(pid, "status"))?.[1]) / 1024;
