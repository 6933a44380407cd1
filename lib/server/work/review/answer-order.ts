// Each label, skip and undo of an assignment may name the answer that it replaces. So one that arrives twice, late or
// from a second tab can never overwrite what the person has said since.

import { randomUUID } from "node:crypto";
import { formatList } from "@/lib/common/format";
import { conflict } from "@/lib/common/problem";
import type { AnswerName } from "@/lib/schemas/review";
import type { Tx } from "@/lib/server/platform/db";
import { ownLabels } from "./assigned-case";
import type { AssignmentRow } from "./assignments";

/** True if this very answer is the one that stands. */
export const isRepeat = ({ lastAnswer }: AssignmentRow, { answer }: AnswerName) => answer === lastAnswer;

export const isOvertaken = ({ lastAnswer }: AssignmentRow, { replaces }: AnswerName) =>
  replaces !== undefined && replaces !== lastAnswer;

export const idOf = ({ answer }: AnswerName) => answer ?? randomUUID();

export async function refuseIfOvertaken(tx: Tx, assignment: AssignmentRow, name: AnswerName) {
  if (!isOvertaken(assignment, name)) return;
  const { labelIds, lastAnswer, state } = assignment;
  const labels = (await ownLabels(tx, labelIds)).filter((it) => !it.withdrawn);
  const standing = labels.length
    ? formatList(labels.map(({ said }) => `${said.verdict} on ${said.property}`))
    : state === "skipped"
      ? "a skip"
      : "no label";
  const message = `You have answered this case elsewhere, such as in another tab, and that stands: ${standing}.`;
  throw conflict("answered_elsewhere", message, { lastAnswer });
}
