import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatDay, formatList, plural } from "@/lib/common/format";
import type { LedgerEvent } from "@/lib/schemas/ledger";
import { describeGovernanceEvent, type GovernanceEvent } from "../governance/describe-event";
import { MENDING_SENTENCES } from "../mending";
import { evaluatorNames } from "../plain-names";

type Other = Exclude<LedgerEvent, GovernanceEvent>;
type Sentences = { [Type in Other["type"]]: (event: Extract<Other, { type: Type }>) => string };

const onTasks = (tasks: string[] | null | undefined) => (tasks?.length ? `, limited to ${formatList(tasks)}` : "");
const access = ({ roles, tasks }: { roles: string[]; tasks?: string[] | null }) => formatList(roles) + onTasks(tasks);
const brought = ({ cases, verdicts, labels }: Record<"cases" | "verdicts" | "labels", number>) =>
  formatList([plural(cases, "case"), plural(verdicts, "verdict"), plural(labels, "label")]);

const SENTENCES: Sentences = {
  ...MENDING_SENTENCES,
  "task.declared": ({ declaration }) => `Put version ${declaration.version} of the declaration into effect`,
  "task.offered": ({ declaration }) =>
    `Offered version ${declaration.version} of the declaration, which needs a motion`,
  "task.reviewed": ({ note }) => `Reviewed the task: ${note}`,
  "policy.changed": ({ version }) => `Changed the policy, to version ${version}`,
  "rubric.saved": ({ ref, version }) => `Saved version ${version} of the rubric ${ref}`,
  "sample.drawn": (it) => {
    const act = it.extended ? `Extended sample ${it.sample} by` : `Drew sample ${it.sample}, of`;
    const how = it.by.length ? `, by the verdicts of ${evaluatorNames(it.by)}` : "";
    return `${act} ${plural(it.drawn, "case")}${it.class ? ` of class ${it.class}` : ""}, for ${it.property}${how}`;
  },
  "budget.set": ({ budget, size, properties }) =>
    `Set weekly sample ${budget}: ${plural(size, "case")} a week for ${formatList(properties)}`,
  "budget.stopped": ({ budget }) => `Stopped weekly sample ${budget}`,
  "suite.saved": ({ name, version }) => `Saved version ${version} of the suite ${name}`,
  "suite.retired": ({ name }) => `Retired the suite ${name}`,
  "evaluator.registered": ({ evaluator, draftsTried }) =>
    `Registered ${evaluatorName(evaluator)}, after ${plural(draftsTried, "draft")}`,
  "endpoint.saved": ({ name, origin, secretChanged }) =>
    `Saved the model endpoint ${name}, at ${origin}${secretChanged ? ", with a new secret" : ""}`,
  "endpoint.removed": ({ name }) => `Removed the model endpoint ${name}`,
  "labels.unsealed": ({ cases }) => `Took the labels of ${plural(cases, "case")} out of the test set`,
  "judge.attested": ({ evaluator }) => `Attested that ${evaluatorName(evaluator)} never saw the task's earlier labels`,
  "drift.alarmed": ({ evaluator, rate, day }) =>
    `Raised a drift alarm at a case of ${formatDay(day)}: ${evaluatorName(evaluator)} ${rate === "tpr" ? "catches fewer failures" : "passes less good work"}`,
  "labels.voided": ({ labels, target, source }) => `Voided ${plural(labels, "label")} of one ${target.kind}: ${source}`,
  "tag.renamed": ({ from, into, merged, property }) =>
    `${merged ? "Merged" : "Renamed"} the tag ${from} ${merged ? "into" : "to"} ${into}, for ${property}`,
  "gold.challenged": (it) => `Challenged the gold for ${it.property} of case ${it.case}`,
  "majority.ruled": ({ settled, property }) => `Ruled for the majority on ${plural(settled, "dispute")} of ${property}`,
  "import.finished": (it) => `Imported ${brought(it)} from ${it.file}`,
  "paa.imported": (it) => `Imported ${plural(it.records, "PAA record")}, which brought ${brought(it)}`,
  "text.erased": ({ cases }) => `Erased the text of ${plural(cases.length, "case")}`,
  "text.expired": ({ count, days }) => `Erased the text of ${plural(count, "case")} after ${plural(days, "day")}`,
  "retention.set": ({ days }) => `Set text to be kept ${days === null ? "for good" : `for ${plural(days, "day")}`}`,
  "person.invited": (it) => `Invited ${it.email} as ${access(it)}`,
  "invitation.revoked": ({ email }) => `Revoked the invitation of ${email}`,
  "person.joined": (it) => `${it.email} joined as ${access(it)}`,
  "person.changed": (it) => `Made ${it.email} ${access(it)}`,
  "person.renamed": ({ email, name }) => `${email} is now named ${name}`,
  "person.removed": ({ email }) => `Removed ${email}`,
  "password.reset_issued": ({ email }) => `Issued a link that resets the password of ${email}`,
  "password.changed": ({ email, byLink }) => `The password of ${email} was changed${byLink ? " by a reset link" : ""}`,
  "key.created": ({ name, kind, tasks }) => `Made the ${kind} key ${name}${onTasks(tasks)}`,
  "key.revoked": ({ name }) => `Revoked the key ${name}`,
  "webhook.added": ({ name, origin }) => `Added the webhook ${name}, to ${origin}`,
  "webhook.disabled": ({ name, origin }) => `Switched off the webhook ${name}, since ${origin} answered 410 Gone`,
  "webhook.enabled": ({ name, origin }) => `Switched on the webhook ${name}, to ${origin}`,
  "webhook.removed": ({ name, origin }) => `Removed the webhook ${name}, to ${origin}`,
};

/** What happened, in plain words and with no full stop. */
export function describeEvent(event: LedgerEvent): string {
  const sentence = SENTENCES[event.type as Other["type"]] as ((event: LedgerEvent) => string) | undefined;
  return sentence?.(event) ?? describeGovernanceEvent(event as GovernanceEvent);
}
