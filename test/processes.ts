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

/** The processor time that a process has used, in all its threads. NaN where that cannot be read. */
export function cpuSecondsOf(pid: number | undefined) {
  // utime and stime, in hundredths of a second, are the 12th and 13th fields after the command's name.
  const fields = procFile(pid, "stat").split(") ").at(-1)!.split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}
