// Reads dependency-cruiser's JSON, and fails if folders import each other. Its own rule for this counts a folder's
// subfolders as part of it, and so misses a cycle between a folder and its parent.
import path from "node:path";
import { json } from "node:stream/consumers";

const { modules } = /** @type {import("dependency-cruiser").ICruiseResult} */ (await json(process.stdin));

/** For each folder, those that it imports, each with one such import. @type {Map<string, Map<string, string>>} */
const imports = new Map();
for (const { source, dependencies } of modules) {
  for (const { resolved } of dependencies) {
    const [from, to] = [path.dirname(source), path.dirname(resolved)];
    if (from !== to) imports.set(from, (imports.get(from) ?? new Map()).set(to, `${source} → ${resolved}`));
  }
}

const finished = new Set();

/** @param {string} folder @param {string[]} trail */
function visit(folder, trail) {
  if (trail.includes(folder)) {
    const cycle = trail.slice(trail.indexOf(folder));
    const steps = cycle.map((from, at) => imports.get(from)?.get(cycle[at + 1] ?? folder));
    console.error(`Folders import each other:\n  ${steps.join("\n  ")}`);
    process.exitCode = 1;
  } else if (!finished.has(folder)) {
    for (const next of imports.get(folder)?.keys() ?? []) visit(next, [...trail, folder]);
    finished.add(folder);
  }
}

for (const folder of imports.keys()) visit(folder, []);
