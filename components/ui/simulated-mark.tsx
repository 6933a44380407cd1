"use client";

import { SimulatedBadge } from "@/components/ui/badge";
import { useTasks } from "@/lib/queries/task";

/** For lists that mix tasks. Draws nothing for a real one. */
export function SimulatedMark({ task }: { task: string | null }) {
  return useTasks().data?.some((it) => it.task === task && it.simulated) && <SimulatedBadge />;
}
