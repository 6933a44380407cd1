import { readSettings } from "@/lib/server/platform/config/settings";
import type { Tx } from "@/lib/server/platform/db";
import { usersWithPermission } from "./reach";

export const VOTER = { id: true, name: true, invitedBy: { select: { name: true } } } as const;

export const toVoter = (user: { id: string; name: string; invitedBy: { name: string } | null }) => ({
  ...user,
  invitedBy: user.invitedBy?.name ?? null,
});

/** Those who govern a task today. */
export async function governorsOf(db: Tx, task: string) {
  const users = await db.orm.user.findMany({
    where: usersWithPermission("motions.vote", task),
    select: VOTER,
    orderBy: { name: "asc" },
  });
  return users.map(toVoter);
}

/** No one votes on their own motion, unless the operator allows it for a team of one. */
export const mayJudge = (userId: string, { proposerId }: { proposerId: string }) =>
  userId !== proposerId || readSettings().selfApproval;

/** Whether a governor's vote on an open motion would be taken. */
export const mayStillVote = (userId: string, motion: { proposerId: string; votes: { userId: string }[] }) =>
  mayJudge(userId, motion) && !motion.votes.some((it) => it.userId === userId);
