import { canonicalJson } from "@/lib/common/json";
import { conflict, invalid, quote } from "@/lib/common/problem";
import { can } from "@/lib/rules/permissions";
import { impliedVerdict, labelFault } from "@/lib/rules/review";
import { refuse } from "@/lib/schemas/faults";
import { distinctMarks } from "@/lib/schemas/marked-words";
import type { AnswerName, GivenLabel, OwnLabel, SavedLabels } from "@/lib/schemas/review";
import type { Rubric } from "@/lib/schemas/rubric";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { raterOf } from "@/lib/server/evidence/gold/readers";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { settleGold } from "@/lib/server/evidence/gold/settle-gold";
import { appendLabels } from "@/lib/server/evidence/gold/write-labels";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { idOf, isOvertaken, isRepeat, refuseIfOvertaken } from "./answer-order";
import { ownLabels } from "./assigned-case";
import { changeAssignment, saveAssignment, type AssignmentRow } from "./assignments";
import { noLongerNeeded } from "./leases";
import { FREE_SLOTS } from "./queue";
import { inForceFor, rubricsOf, seenIn } from "./seen-rubrics";

export const labelAuthor = ({ actor }: Context, caseId: number) => ({
  caseId,
  userId: actor.id,
  rater: raterOf(actor.id),
  sighted: can(actor, "cases.read"),
});

export const labelVoided = () => conflict("voided", "An owner has voided this label, so it cannot be changed.");

/**
 * Saves an assignment's labels. The same again changes nothing, and a different one supersedes the person's earlier
 * one.
 */
export const saveLabels = operation(
  "review.label",
  (context, input: AnswerName & { assignment: string; labels: GivenLabel[] }) =>
    changeAssignment(context, input.assignment, async (tx, assignment, task): Promise<SavedLabels> => {
      const nothingNew = { created: 0, unchanged: input.labels.length, unneeded: [] };
      if (isRepeat(assignment, input)) return nothingNew;
      const slots = await slotsOf(tx, context, assignment);
      refuseMismatch(assignment, [...slots.keys()], input.labels);
      const { seen, labels } = await readLabels(tx, task, assignment, input.labels);
      const before = await ownLabels(tx, assignment.labelIds);
      const stands = (label: OwnLabel) => before.some(({ said }) => canonicalJson(said) === canonicalJson(label));
      if (isOvertaken(assignment, input) && labels.every(stands)) return nothingNew;
      await refuseIfOvertaken(tx, assignment, input);
      const newest = new Map(before.map(({ id, said }) => [said.property, id]));
      const standing = new Set(before.filter((it) => !it.withdrawn).map(({ said }) => said.property));
      const [created, unneeded]: [string[], string[]] = [[], []];

      for (const [at, label] of labels.entries()) {
        const { property } = label;
        const earlier = before.find(({ said }) => said.property === property);
        if (stands(label)) continue;
        if (standing.has(property) || slots.get(property)?.free) {
          if (earlier?.voided && !earlier.withdrawn) throw labelVoided();
          const followUp = slots.get(property)?.followUp;
          const { ref, version } = seen[at]!;
          // Under an evaluator that has since been given another rubric, the person saw no version of its rubric.
          const rubricVersion = (ref === inForceFor(task, property).ref && version) || null;
          const row = {
            ...label,
            rubricVersion,
            followUp,
            ...labelAuthor(context, assignment.caseId),
            supersedesId: earlier?.id,
          };
          newest.set(property, (await appendLabels(tx, task, property, [row], context.now))[0]!);
          standing.add(property);
          created.push(property);
        } else unneeded.push(property);
      }
      if (unneeded.length === labels.length) throw noLongerNeeded();
      await saveAssignment(tx, {
        ...assignment,
        state: "labelled",
        lastAnswer: created.length || input.answer ? idOf(input) : assignment.lastAnswer,
        rubrics: seenIn(task, { rubrics: [...seen, ...seenIn(task, assignment, assignment.properties)] }, [
          ...standing,
        ]),
        properties: [...standing],
        labelIds: [...newest.values()],
        labelledAt: assignment.labelledAt ?? context.now,
      });
      for (const property of created) await settleGold(tx, task, property, [assignment.caseId]);
      return { created: created.length, unchanged: labels.length - created.length - unneeded.length, unneeded };
    }),
);

/** Each queued property of the case, and whether it has room for this person. A lease that has run out may still fit. */
async function slotsOf(tx: Tx, { actor, now }: Context, { caseId, state, expiresAt, properties }: AssignmentRow) {
  const leased = state === "held" && expiresAt > now ? properties : [];
  const rows = await tx.query<{ property: string; free: boolean; followUp: boolean }[]>`
    ${PREPARED} SELECT q.property, q.open AND EXISTS (SELECT FROM case_texts WHERE case_id = q.case_id)
      AND NOT EXISTS (SELECT FROM live_labels
        WHERE case_id = q.case_id AND property = q.property AND rater = ${raterOf(actor.id)})
      AND (q.property = ANY(${arrayOf(leased, "text")}) OR ${FREE_SLOTS} > (
        SELECT count(*) FROM assignments a WHERE a.case_id = q.case_id AND a.user_id <> ${actor.id}
          AND a.state = 'held' AND a.expires_at > ${now} AND q.property = ANY(a.properties))) AS free,
      (SELECT coalesce(bool_or(follow_up) FILTER (WHERE rater = ${raterOf(actor.id)}),
          count(*) FILTER (WHERE NOT follow_up) >= q.needed)
        FROM live_labels WHERE case_id = q.case_id AND property = q.property AND NOT adjudication) AS "followUp"
    FROM queue_items q WHERE q.case_id = ${caseId}`;
  return new Map(rows.map(({ property, ...slot }) => [property, slot]));
}

function refuseMismatch({ properties, state }: AssignmentRow, queued: string[], labels: GivenLabel[]) {
  const asked = `This assignment asks for ${properties.map(quote).join(", ")}.`;
  const stray = labels.find(({ property }) => !properties.includes(property) && !queued.includes(property));
  if (stray) throw invalid("unknown_property", `${asked} It takes no label of ${quote(stray.property)}.`);
  const missing = properties.find((property) => !labels.some((label) => label.property === property));
  if (missing && state !== "labelled") throw invalid("missing_label", `${asked} ${quote(missing)} has no label.`);
}

/** Checks each label against the rubric that its reviewer saw, whatever has been saved since. */
async function readLabels(tx: Tx, task: Task, assignment: AssignmentRow, given: GivenLabel[]) {
  const seen = seenIn(
    task,
    assignment,
    given.map(({ property }) => property),
  ).map((sent, at) => {
    const { rubricVersion = sent.version } = given[at]!;
    return { ...sent, version: rubricVersion ?? 0 };
  });
  const rubrics = await rubricsOf(tx, task, seen);
  const unknown = seen.findIndex(({ version }, at) => version && !rubrics[at]);
  if (unknown !== -1) {
    const message = `The rubric ${seen[unknown]!.ref} has no such version.`;
    throw refuse("invalid_label", [{ code: "invalid_label", path: `/labels/${unknown}/rubricVersion`, message }]);
  }
  return { seen, labels: given.map((label, at) => normaliseLabel(rubrics[at]!, label, at)) };
}

/** A label as it is stored. Tags are matched in lower case, so that one failure mode is one tag. */
function normaliseLabel(rubric: Rubric | null, label: GivenLabel, at: number): OwnLabel {
  const fault = labelFault(rubric, label);
  if (fault) {
    const [path, message] = [`/labels/${at}/${fault[0]}`, fault[1]];
    throw invalid("invalid_label", `${label.property}: ${message}`, [{ code: "invalid_label", path, message }]);
  }
  return {
    property: label.property,
    verdict: label.verdict ?? impliedVerdict(rubric, label)!,
    reason: label.reason?.trim() ? label.reason : null,
    score: label.score ?? null,
    criteria: Object.keys(label.criteria ?? {}).length ? label.criteria! : null,
    tags: [...new Set(label.tags?.map((tag) => tag.toLowerCase().replace(/\s+/g, " ")))].sort(),
    marks: distinctMarks(label.marks ?? []),
  };
}
