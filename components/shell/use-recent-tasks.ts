import { useEffect, useState } from "react";

const KEY = "touchstone.recent-tasks";

// A browser may refuse its storage, or have filled it. The list then lasts as long as the page.
function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** The tasks last opened in this browser, newest first, with the one that is open now. */
export function useRecentTasks(current: string | undefined, most: number): string[] {
  const [recent, setRecent] = useState(() => orNothing(() => localStorage.getItem(KEY)?.split("\n")) ?? []);
  if (current && recent[0] !== current) setRecent([...new Set([current, ...recent])].slice(0, most));
  useEffect(() => orNothing(() => localStorage.setItem(KEY, recent.join("\n"))), [recent]);
  return recent;
}
