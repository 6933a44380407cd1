import { sha256 } from "@/lib/common/digest";
import { canonicalJson } from "@/lib/common/json";
import type { RecordOf } from "@/lib/schemas/ledger";
import type { Access } from "@/lib/schemas/people";
import type { Step } from "./task-history";
import type { AnyEvidence, Rules } from "./versions";

type EventOf<Type> = RecordOf<Type>["event"];

/** `text` is kept as it was frozen, since the motion may be closed under a later version of the rules. */
type OpenMotion = { text: string; hash: string; needsVotes: boolean; proposer: string; approvers: Set<string> };

const isSame = (one: unknown, other: unknown) => canonicalJson(one) === canonicalJson(other);

/**
 * Takes a ledger's entries in order, and finds every change of power that its own evidence and votes do not bear out.
 * The procedure of voting is here. What a motion requires and does comes from each entry's version of the rules.
 */
export class DecisionAudit {
  approved = 0;
  selfApproved = 0;
  /** The access of everyone who ever joined, as it stands. */
  private readonly people = new Map<string, Access>();
  private readonly open = new Map<number, OpenMotion>();
  /** The approved motion that the next entry must carry out. */
  private owed: { motion: number; evidence: AnyEvidence; rules: Rules } | null = null;

  get owes() {
    return this.owed !== null;
  }

  /** What is wrong with an entry, if anything. `text` is the frozen evidence that came with it. */
  *add(step: Step, text: string | null): Generator<string> {
    const { record, rules, state } = step;
    const { event } = record;
    if (event.type === "person.joined" || event.type === "person.changed") this.people.set(event.person, event);
    if (event.type === "person.removed") this.people.set(event.person, { roles: [], tasks: null });
    const { owed } = this;
    this.owed = null;
    if (owed) {
      if (record.task !== owed.evidence.task || !owed.rules.carriesOut(event, owed.motion, owed.evidence))
        yield `It is not the change that motion ${owed.motion} approved.`;
    } else if (event.type === "motion.proposed") yield* this.proposed(step, event, text);
    else if (event.type === "motion.voted") yield* this.voted(step, event);
    else if (event.type === "motion.closed") yield* this.closed(step, event, text);
    else if (rules.needsMotion(record, state))
      yield "It changes what is governed, and no approved motion stands behind it.";
  }

  private *proposed(step: Step, event: EventOf<"motion.proposed">, text: string | null) {
    const { motion, kind, evidenceSha256: hash } = event;
    const evidence = yield* examine(step, hash, text);
    if (!evidence) return;
    if (evidence.facts.kind !== kind) yield `Motion ${motion} was put to voters as something other than it is.`;
    const needsVotes = step.rules.needsVotes(evidence);
    this.open.set(motion, { text: text!, hash, needsVotes, proposer: step.record.actor.id, approvers: new Set() });
  }

  private *voted({ record: { actor } }: Step, event: EventOf<"motion.voted">) {
    const open = this.open.get(event.motion);
    if (actor.kind !== "person") yield "A vote was cast by something other than a person.";
    else if (open?.hash !== event.evidenceSha256)
      yield `A vote does not name the evidence of an open motion ${event.motion}.`;
    else if (event.decision === "approve") open.approvers.add(actor.id);
    else open.approvers.clear();
  }

  private *closed(step: Step, event: EventOf<"motion.closed">, text: string | null): Generator<string, void, void> {
    const { motion, outcome, selfApproved, recheckSha256 } = event;
    const [rules, state] = [step.rules, step.state!];
    const open = this.open.get(motion);
    this.open.delete(motion);
    if (outcome !== "approved") return;
    if (!open) return yield `Motion ${motion} is approved, but was not open.`;
    const proposed = rules.readEvidence(JSON.parse(open.text));
    const { kind } = proposed.facts;
    if (!isSame(rules.fingerprintOf(proposed.basis, kind), rules.fingerprintOf(state, kind)))
      yield `Motion ${motion} was stale. Its task changed after it was proposed.`;
    let rechecked: AnyEvidence | null = null;
    if (open.needsVotes) {
      const { length: approvals } = [...open.approvers].filter((id) => this.governs(id, proposed.task, rules));
      if (approvals < state.policy.quorum)
        yield `Motion ${motion} had ${approvals} of ${state.policy.quorum} approvals from its task's governors.`;
      if (open.approvers.has(open.proposer) && !selfApproved)
        yield `Motion ${motion} was approved by its proposer, and is not marked so.`;
      rechecked = yield* examine(step, recheckSha256, text);
      if (rechecked && !isSame(rules.changeOf(rechecked), rules.changeOf(proposed)))
        yield `Motion ${motion} did something other than was voted on.`;
    }
    this.owed = { motion, evidence: rechecked ?? proposed, rules };
    this.approved++;
    this.selfApproved += Number(selfApproved);
  }

  /** Only the demo's simulated people never joined. */
  private governs(person: string, task: string, { demoTasks }: Rules) {
    const access = this.people.get(person);
    if (!access) return demoTasks.includes(task);
    return access.roles.includes("governor") && (access.tasks?.includes(task) ?? true);
  }
}

/** Holds frozen evidence against its hash and the ledger, and computes its figures and checks again. */
function* examine(
  { record, rules, state }: Step,
  hash: string | null,
  text: string | null,
): Generator<string, AnyEvidence | null> {
  if (text === null || sha256(text) !== hash) {
    yield "Its evidence is missing, or does not match its hash.";
    return null;
  }
  const evidence = rules.readEvidence(JSON.parse(text));
  if (evidence.rules !== rules.version) yield "Its evidence was frozen under another version of the rules.";
  if (evidence.task !== record.task || evidence.at !== record.at || !isSame(evidence.basis, state)) {
    yield "Its evidence was not frozen from the task as the ledger then had it.";
  }
  for (const key of rules.judgesWithFalseFigures(evidence))
    yield `In its evidence, the figures of ${key} do not follow from its counts.`;
  const checks = rules.checksOf(evidence);
  for (const { name, message } of checks.filter(({ ok }) => !ok))
    yield `Its check ${name} is not met by its evidence${message ? `: ${message}` : "."}`;
  const names = (list: { name: string }[]) => list.map(({ name }) => name);
  if (checks.every(({ ok }) => ok) && !isSame(names(checks), names(evidence.checks)))
    yield "It lists other checks than apply to it.";
  return evidence;
}
