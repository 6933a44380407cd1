import { formatList } from "@/lib/common/format";
import { invalid, quote } from "@/lib/common/problem";
import type { Erased, Erasure } from "@/lib/schemas/erasure";
import { governTask, record } from "@/lib/server/core/ledger/record";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { deleteText } from "./delete-text";

/** Erases the text of cases for good. Their verdicts, labels and digests stay, and so does every count. */
export const eraseCases = taskOperation("settings.manage", (context, { cases, reason }: Erasure) =>
  governTask(context, async (tx, task): Promise<Erased> => {
    const stored = await storedCases(tx, task.id, cases);
    const unknown = cases.filter((id) => !stored.has(id));
    if (unknown.length) {
      const named = formatList(unknown.slice(0, 5).map(quote));
      throw invalid("unknown_case", `${task.name} has no case ${named}. Nothing was erased.`, { cases: unknown });
    }
    const found = [...stored.values()];
    const deleted = await deleteText(
      tx,
      found.map(({ id }) => id),
    );
    const erased = found.filter(({ id }) => deleted.has(id)).map(({ externalId }) => externalId);
    if (erased.length) await record(tx, context, task.name, { type: "text.erased", cases: erased, reason });
    return { erased: erased.length, alreadyErased: found.length - erased.length };
  }),
);
