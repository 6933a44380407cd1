import type { Lane } from "@/lib/schemas/lanes";

/**
 * How many jobs one process runs at once: in a lane, and in one group of it. A group is the jobs of one name and one
 * `target`. Lanes that wait on the outside are wide, since a job that waits costs little more than a socket.
 */
export const LANES: Record<Lane, { slots: number; perGroup: number }> = {
  /** What the gate reads, and the answers to held cases. */
  statuses: { slots: 6, perGroup: 3 },
  /** Evaluators that call nothing outside. */
  checks: { slots: 4, perGroup: 4 },
  imports: { slots: 4, perGroup: 3 },
  training: { slots: 2, perGroup: 2 },
  /** Work that calls a model endpoint. */
  judges: { slots: 32, perGroup: 8 },
  /** Room for every webhook that there may be, so that those that hang take nothing from the rest. */
  webhooks: { slots: 100, perGroup: 2 },
  /** Monitors, sweeps and cleaning. One that is slow does not run beside itself. */
  upkeep: { slots: 6, perGroup: 1 },
};

export type Placed = { lane: Lane; group: string };

/**
 * Picks the jobs to start from those that are due, which come oldest first. A free slot goes to the group that has the
 * fewest jobs running, so a group with a long backlog cannot keep a full lane to itself.
 */
export function chooseJobs<Due extends Placed>(due: Due[], running: Placed[]): Due[] {
  const chosen: Due[] = [];
  const counts = new Map<string, number>();
  const countOf = (laneOrGroup: string) => counts.get(laneOrGroup) ?? 0;
  const occupy = ({ lane, group }: Placed) => counts.set(lane, countOf(lane) + 1).set(group, countOf(group) + 1);
  running.forEach(occupy);
  for (let share = 1; share <= MOST_PER_GROUP; share++) {
    for (const job of due) {
      const { slots, perGroup } = LANES[job.lane];
      if (countOf(job.lane) >= slots || countOf(job.group) >= Math.min(share, perGroup)) continue;
      if (chosen.includes(job)) continue;
      chosen.push(job);
      occupy(job);
    }
  }
  return chosen;
}

export const MOST_PER_GROUP = Math.max(...Object.values(LANES).map(({ perGroup }) => perGroup));
