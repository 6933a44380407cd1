import { formatList, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import type { HomeTask } from "@/lib/schemas/home";

export type Need = { tone: "bad" | "warn" | "neutral"; text: string; href: string };

const TONES = ["bad", "warn", "neutral"];

/** What a task needs from someone, most urgent first. */
export function needsOf({ task, status, caseCount, graders, queued, disputed }: HomeTask): Need[] {
  const needs: Need[] = [];
  const need = (tone: Need["tone"], text: string, href: string) => needs.push({ tone, text, href });
  if (status === "pending") need("warn", "Its declaration waits for a motion", taskPath(task, "governance"));
  if (!caseCount) need("neutral", "It has no cases yet", withQuery("/import", { task }));
  for (const { key, version, status: own, suspended, classesBelow } of graders) {
    const page = taskPath(task, "judges", key);
    if (suspended) need("bad", `${version} is suspended`, taskPath(task, "governance"));
    else if (own === "below") need("bad", `${version} is below the bar`, page);
    else if (classesBelow.length)
      need("bad", `${version} is below the bar on ${formatList(classesBelow.slice(0, 3))}`, page);
    else if (own === "stale") need("warn", `${version} needs fresh labels`, page);
  }
  if (caseCount && !queued && graders.some((it) => it.status === "uncalibrated")) {
    need("warn", "Draw a sample to calibrate its judges", withQuery(taskPath(task, "samples"), { draw: 1 }));
  }
  if (disputed) need("warn", `${plural(disputed, "dispute")} to settle`, taskPath(task, "agreement"));
  if (queued) need("neutral", `${plural(queued, "case")} to label`, taskPath(task, "samples"));
  return needs.sort((a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone));
}

/** Real tasks before simulated ones, and among those the most urgent first. */
export function byUrgency(tasks: HomeTask[]): HomeTask[] {
  const rank = (task: HomeTask) => [...TONES, undefined].indexOf(needsOf(task)[0]?.tone);
  return tasks.toSorted((a, b) => Number(a.simulated) - Number(b.simulated) || rank(a) - rank(b));
}
