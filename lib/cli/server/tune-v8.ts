import { setFlagsFromString } from "node:v8";

/** Keeps a process's memory down. */
export function tuneV8({ embedded }: { embedded: boolean }) {
  // On a large machine V8 lets garbage grow to four times what is live. A batch of cases is nearly all garbage.
  setFlagsFromString("--heap-growing-percent=45");
  // Optimising Prisma's WebAssembly takes tens of megabytes, for plans that are cached. The embedded database needs it.
  if (!embedded) setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
}
