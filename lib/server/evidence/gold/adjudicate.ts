import { conflict, forbidden, quote } from "@/lib/common/problem";
import type { Adjudication, Ruled } from "@/lib/schemas/agreement";
import { personOf } from "@/lib/server/core/access/operation";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { findCase } from "@/lib/server/evidence/cases/find-case";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { sealedProperties } from "@/lib/server/evidence/holdout/seals";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { caseLabels } from "./case-labels";
import { raterOf } from "./readers";
import { rulingRights } from "./who-may-rule";
import { findHumanEvaluator, writeLabels } from "./write-labels";

/** Settles a disputed case, or marks it ambiguous. Sending the same ruling again changes nothing. */
export const adjudicate = taskOperation(
  "gold.manage",
  async (context, { id, property, verdict, reason, supersedes }: Adjudication & { id: string }): Promise<Ruled> => {
    const { db, task, now } = context;
    const owner = personOf(context);
    findHumanEvaluator(task, property);
    const { id: caseId } = await findCase(db, task, id);
    if ((await visibilityOf(context)).held.has(caseId)) {
      throw forbidden("You hold this case for review, so you cannot also rule on it.");
    }

    return db.transaction(async (tx) => {
      await bumpGoldRevision(tx, task.id, []);
      const labels = (await caseLabels(tx, owner, caseId)).filter((it) => it.property === property);
      const right = (await rulingRights(tx, task, owner.id, property, [caseId]))(caseId);
      if (right === "barred") throw forbidden("You labelled this case, so another owner must rule on it.");
      const gold = await tx.orm.gold.findUnique({ where: { caseId_property: { caseId, property } } });
      const latest = labels.findLast((it) => it.adjudication && it.status === "live");
      // A challenge sets a ruling aside, and the case is then ruled on like any other dispute.
      const ruling = gold?.state === "disputed" ? undefined : latest;
      if (
        gold?.state !== "disputed" &&
        !(ruling?.own && !ruling.byMajority) &&
        (await sealedProperties(tx, caseId)).includes(property)
      ) {
        throw conflict("sealed", `The ${property} of case ${quote(id)} is in the test set, and is not in dispute.`);
      }
      if (ruling?.own && ruling.verdict === verdict && ruling.reason === reason) {
        return { property, verdict, label: ruling.id };
      }
      if (ruling && ruling.id !== supersedes) {
        const message = `${ruling.by} has already ruled ${ruling.verdict}. To correct that, send supersedes: ${ruling.id}.`;
        throw conflict("already_ruled", message);
      }
      if (!ruling && gold?.state !== "disputed") {
        throw conflict("not_disputed", `People do not disagree on the ${property} of case ${quote(id)}.`);
      }
      const author = { userId: owner.id, rater: raterOf(owner.id), sighted: true, adjudication: true };
      const given = { ...author, caseId, verdict, reason, selfRuled: right === "own", supersedesId: latest?.id };
      const [label] = await writeLabels(tx, task, property, [given], now);
      return { property, verdict, label: label! };
    });
  },
);
