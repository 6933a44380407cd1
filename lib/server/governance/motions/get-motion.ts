import { Readable } from "node:stream";
import { whyStale } from "@/lib/rules/governance/staleness";
import { can, type Actor } from "@/lib/rules/permissions";
import { inPlainWords } from "@/lib/rules/plain-names";
import { motionStatusSchema, type Motion, type MotionSummary } from "@/lib/schemas/motion";
import { motionKindSchema, voteDecisionSchema } from "@/lib/schemas/motion-kind";
import type { RowPage } from "@/lib/schemas/notification";
import { operation } from "@/lib/server/core/access/operation";
import { governorsOf, mayStillVote, toVoter, VOTER } from "@/lib/server/core/people/voters";
import { findTask, visibleTasks, type Task } from "@/lib/server/core/tasks/find-task";
import { withNoteTexts } from "@/lib/server/evidence/rubrics/example-notes";
import { countHeldCases } from "@/lib/server/governance/gate/holds";
import type { Prisma } from "@/lib/server/platform/db";
import { newestRows } from "@/lib/server/platform/db/row-page";
import type { Download } from "@/lib/server/platform/downloads/formats";
import { findMotion } from "./find-motion";
import { loadEvidence, staleMotions, storedEvidence } from "./life-cycle";
import { findRivals } from "./other-motions";

type Row = Prisma.MotionGetPayload<{ omit: { citedLabels: true }; include: { votes: true } }>;

/** An open motion whose task has changed under it reads as stale at once, before anything has closed it. */
function summarise(row: Row, task: Task, actor: Actor): MotionSummary {
  const staleBecause = row.status === "open" ? whyStale(row, task.state) : null;
  const status = staleBecause ? "stale" : motionStatusSchema.parse(row.status);
  return {
    id: row.id,
    task: task.name,
    kind: motionKindSchema.parse(row.kind),
    status,
    summary: inPlainWords(row.summary),
    proposer: { id: row.proposerId, name: row.proposerName },
    quorum: row.quorum,
    approvals: row.votes.filter(({ decision }) => decision === "approve").length,
    selfApproved: row.selfApproved,
    awaitsYou: status === "open" && can(actor, "motions.vote") && mayStillVote(actor.id, row),
    createdAt: row.createdAt.toISOString(),
    closedAt: row.closedAt?.toISOString() ?? null,
    closedBecause: staleBecause ?? row.closedBecause,
  };
}

export const listMotions = operation("read", async (context, query: RowPage & { task?: string; open?: boolean }) => {
  const { db, actor } = context;
  const tasks = query.task === undefined ? await visibleTasks(context) : [await findTask(context, query.task)];
  const waiting = await db.orm.motion.groupBy({ by: ["taskId"], where: { status: "open" } });
  const staleIds: number[] = [];
  for (const task of tasks.filter(({ id }) => waiting.some(({ taskId }) => taskId === id))) {
    staleIds.push(...(await staleMotions(db, task)).map(({ motion }) => motion.id));
  }
  const isOpen = { status: "open", id: { notIn: staleIds } };
  const filter = query.open === undefined ? [] : [query.open ? isOpen : { NOT: isOpen }];
  const { rows, nextCursor } = await newestRows(query, (id, order) =>
    db.orm.motion.findMany({
      where: { id, taskId: { in: tasks.map((it) => it.id) }, AND: filter },
      omit: { citedLabels: true },
      include: { votes: true },
      ...order,
    }),
  );
  return {
    motions: rows.map((row) =>
      summarise(
        row,
        tasks.find(({ id }) => id === row.taskId)!,
        actor,
      ),
    ),
    nextCursor,
  };
});

export const getMotion = operation("read", async (context, { id }: { id: string }): Promise<Motion> => {
  const { db, actor } = context;
  const { motion, task } = await findMotion(context, id);
  const votes = await db.orm.vote.findMany({
    where: { motionId: motion.id },
    include: { user: { select: VOTER } },
    orderBy: { at: "asc" },
  });
  const { cited, checks, ...evidence } = await loadEvidence(db, motion.evidenceSha256);
  if (evidence.facts.kind === "rubric") {
    const { facts } = evidence;
    facts.rubric = await withNoteTexts(db, task.id, facts.rubric);
    facts.current &&= await withNoteTexts(db, task.id, facts.current);
  }
  const summary = summarise({ ...motion, votes }, task, actor);
  const governors = summary.status === "open" ? await governorsOf(db, task.name) : [];
  // The entry that carries out a motion comes straight after its approval.
  const entries = await db.query<{ seq: number; type: string; at: Date; hash: string }[]>`
    WITH own AS (SELECT seq, type FROM ledger_entries
      WHERE task = ${task.name} AND type LIKE 'motion.%' AND body::json #>> '{event,motion}' = ${String(motion.id)})
    SELECT seq, type, at, hash FROM ledger_entries WHERE seq IN (
      SELECT seq FROM own UNION SELECT seq + 1 FROM own WHERE type = 'motion.closed' AND ${motion.status === "approved"})
    ORDER BY seq`;
  return {
    ...summary,
    reason: motion.reason,
    simulated: task.simulated,
    evidenceSha256: motion.evidenceSha256,
    recheckSha256: motion.recheckSha256,
    checks,
    evidence,
    votes: votes.map(({ user, decision, reason, at }) => ({
      voter: toVoter(user),
      decision: voteDecisionSchema.parse(decision),
      reason,
      at: at.toISOString(),
    })),
    waitingFor: governors.filter((it) => mayStillVote(it.id, { ...motion, votes })),
    rivals: summary.status === "open" ? await findRivals(db, task, motion.id, evidence) : [],
    heldCases: summary.status === "open" ? await countHeldCases({ ...context, task }) : 0,
    entries: entries.map((it) => ({ ...it, at: it.at.toISOString() })),
  };
});

/** The exact text whose SHA-256 the motion and its votes name. */
export const getMotionEvidence = operation("read", async (context, { id }: { id: string }): Promise<Download> => {
  const { motion } = await findMotion(context, id);
  const chunks = Readable.from([await storedEvidence(context.db, motion.evidenceSha256)]);
  return { name: `motion-${motion.id}-evidence.json`, mediaType: "application/json", chunks };
});
