import type { AnswerName } from "@/lib/schemas/review";
import { operation } from "@/lib/server/core/access/operation";
import { writeLabels } from "@/lib/server/evidence/gold/write-labels";
import { idOf, isRepeat, refuseIfOvertaken } from "./answer-order";
import { ownLabels } from "./assigned-case";
import { changeAssignment } from "./assignments";
import { noLongerNeeded, renewLease, settleSkip } from "./leases";
import { labelVoided, labelAuthor } from "./save-labels";

/** Takes back a label or a skip. The label stays stored under a row that withdraws it, and the case is held again. */
export const undoLabels = operation("review.label", (context, input: AnswerName & { assignment: string }) =>
  changeAssignment(context, input.assignment, async (tx, assignment, task) => {
    if (isRepeat(assignment, input)) return { expiresAt: assignment.expiresAt.toISOString() };
    await refuseIfOvertaken(tx, assignment, input);
    if (assignment.skippedAt) {
      await tx.orm.assignment.update({ where: { id: assignment.id }, data: { skippedAt: null } });
      await settleSkip(tx, task, assignment);
    }
    const labelIds = [];
    for (const { id, said, voided, withdrawn } of await ownLabels(tx, assignment.labelIds)) {
      if (voided && !withdrawn) throw labelVoided();
      const undo = { ...labelAuthor(context, assignment.caseId), verdict: "withdrawn" as const, supersedesId: id };
      labelIds.push(...(withdrawn ? [id] : await writeLabels(tx, task, said.property, [undo], context.now)));
    }
    // Where the case would not come back to this person, as after a ruling on it, the label stays.
    const renewed = await renewLease(tx, context, task, assignment);
    if (!renewed) throw noLongerNeeded();
    await tx.orm.assignment.update({
      where: { id: assignment.id },
      data: { labelIds, labelledAt: null, lastAnswer: idOf(input) },
    });
    return { expiresAt: renewed.expiresAt.toISOString() };
  }),
);
