import { fork } from "node:child_process";
import { once } from "node:events";
import { constants, getPriority, setPriority } from "node:os";
import { packagePath } from "@/lib/server/platform/config/package-root";

/** Runs an import in a process of its own, which yields the processor to this one and never outlives it. */
export async function importApart(id: string, signal: AbortSignal): Promise<void> {
  const child = fork(packagePath("dist/cli/importer.js"), [id]);
  const stop = () => child.kill();
  signal.addEventListener("abort", stop);
  try {
    await once(child, "spawn");
    setPriority(child.pid!, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    const [code, killedBy] = await once(child, "exit");
    if (code !== 0) throw Object.assign(new Error("The import's process ended early."), { code: code ?? killedBy });
  } finally {
    signal.removeEventListener("abort", stop);
  }
}
