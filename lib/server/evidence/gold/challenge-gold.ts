import { conflict, forbidden, quote } from "@/lib/common/problem";
import type { Challenged, NewChallenge } from "@/lib/schemas/agreement";
import { personOf } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { findCase } from "@/lib/server/evidence/cases/find-case";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { sealedProperties } from "@/lib/server/evidence/holdout/seals";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { Prisma } from "@/lib/server/platform/db";
import { hasAnotherReader, raterOf } from "./readers";
import { settleGold } from "./settle-gold";
import { findHumanEvaluator } from "./write-labels";

/** Puts one case's gold in dispute, and queues it for a blind read by someone who has had no part in it. */
export const challengeGold = taskOperation(
  "gold.manage",
  async (context, { id, property, reason }: NewChallenge & { id: string }): Promise<Challenged> => {
    const { db, task } = context;
    const owner = personOf(context);
    findHumanEvaluator(task, property);
    const { id: caseId, class: className } = await findCase(db, task, id);
    if ((await visibilityOf(context)).held.has(caseId)) {
      throw forbidden("You hold this case for review, so you cannot also challenge its gold.");
    }

    return db.transaction(async (tx) => {
      await bumpGoldRevision(tx, task.id, []);
      const where = { caseId_property: { caseId, property } };
      const gold = (await tx.orm.gold.findUnique({ where }))?.state;
      const subject = `The ${property} of case ${quote(id)}`;
      if ((await sealedProperties(tx, caseId)).includes(property))
        throw conflict("sealed", `${subject} is in the test set, so its gold cannot be challenged.`);
      if (!gold || gold === "pending") throw conflict("no_gold", `${subject} has no gold to challenge yet.`);
      if (gold === "disputed") throw conflict("already_disputed", `${subject} is already in dispute.`);

      const labels = await tx.orm.label.findMany({ where: { caseId, property }, orderBy: { id: "asc" } });
      const barred = [...new Set([raterOf(owner.id), ...labels.map(({ rater }) => rater)])];
      const challenge = { afterLabelId: labels.at(-1)!.id, barred };
      const item = { caseId, property, taskId: task.id };
      await tx.orm.challenge.upsert({ where, create: { ...item, ...challenge, goldBefore: gold }, update: challenge });
      await tx.orm.queueItem.createMany({
        data: { ...item, class: className, needed: 1, open: true },
        skipDuplicates: true,
      });
      await settleGold(tx, task, property, [caseId]);
      const { seq } = await record(tx, context, task.name, { type: "gold.challenged", case: id, property, reason });
      const [{ queued }] = await tx.query<[{ queued: boolean }]>`
        SELECT q.open AND ${hasAnotherReader(Prisma.sql`${task.name}`)} AS queued
        FROM queue_items q WHERE q.case_id = ${caseId} AND q.property = ${property}`;
      return { sentTo: queued ? "reviewer" : "owner", ledgerSeq: seq };
    });
  },
);
