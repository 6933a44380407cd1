import { digestOf, sha256 } from "@/lib/common/digest";
import { canonicalJson } from "@/lib/common/json";
import { DEMO_TASKS } from "@/lib/rules/demo-tasks";
import type { LedgerEvent, LedgerRecord, RecordOf } from "@/lib/schemas/ledger";
import { motionEvidenceSchema, type MotionEvidence } from "@/lib/schemas/motion-evidence";
import type { Access } from "@/lib/schemas/people";
import { carriedPositions, isGoverned, whyMotionIsNeeded } from "../declaration-change";
import { effectOf, needsVotes, summaryOf } from "../governance/effect";
import { checksOf } from "../governance/eligibility";
import { footingOf, whyStale } from "../governance/staleness";
import { applyEntry, type TaskState } from "../task-state";

type Frozen = Omit<MotionEvidence, "cited">;
type Pending = { evidence: Frozen; hash: string; proposer: string; approvers: Set<string> };

const isSame = (one: unknown, other: unknown) => canonicalJson(one) === canonicalJson(other);

/** Takes a ledger's entries in order, and finds every change of power that its own evidence and votes do not bear out. */
export class DecisionAudit {
  approved = 0;
  selfApproved = 0;
  private readonly states = new Map<string, TaskState>();
  /** The access of everyone who ever joined, as it stands. */
  private readonly people = new Map<string, Access>();
  private readonly open = new Map<number, Pending>();
  /** The approved motion that the next entry must carry out. */
  private owed: { motion: number; evidence: Frozen } | null = null;

  get owes() {
    return this.owed !== null;
  }

  /** What is wrong with an entry, if anything. `text` is the frozen evidence that came with it. */
  add(record: LedgerRecord, text: string | null): string[] {
    const { task, event } = record;
    if (event.type === "person.joined" || event.type === "person.changed") this.people.set(event.person, event);
    if (event.type === "person.removed") this.people.set(event.person, { roles: [], tasks: null });
    const state = task === null ? null : (this.states.get(task) ?? null);
    try {
      return [...this.faultsOf(record, state, text)];
    } finally {
      if (task !== null) this.states.set(task, applyEntry(state, record));
    }
  }

  private *faultsOf(record: LedgerRecord, state: TaskState | null, text: string | null): Generator<string> {
    const { event } = record;
    const { owed } = this;
    this.owed = null;
    if (owed) {
      if (!carriesOut(event, owed.motion, owed.evidence))
        yield `It is not the change that motion ${owed.motion} approved.`;
    } else if (event.type === "motion.proposed") yield* this.proposed({ ...record, event }, state, text);
    else if (event.type === "motion.voted") yield* this.voted({ ...record, event });
    else if (event.type === "motion.closed") yield* this.closed({ ...record, event }, state!, text);
    else if (needsMotion(record, state)) yield "It changes what is governed, and no approved motion stands behind it.";
  }

  private *proposed(record: RecordOf<"motion.proposed">, state: TaskState | null, text: string | null) {
    const { motion, evidenceSha256: hash, summary } = record.event;
    const evidence = yield* examine(record, state, hash, text);
    if (!evidence) return;
    if (summaryOf(evidence) !== summary) yield `Motion ${motion} was put to voters as something other than it is.`;
    this.open.set(motion, { evidence, hash, proposer: record.actor.id, approvers: new Set() });
  }

  private *voted({ actor, event }: RecordOf<"motion.voted">) {
    const pending = this.open.get(event.motion);
    if (actor.kind !== "person") yield "A vote was cast by something other than a person.";
    else if (pending?.hash !== event.evidenceSha256)
      yield `A vote does not name the evidence of an open motion ${event.motion}.`;
    else if (event.decision === "approve") pending.approvers.add(actor.id);
    else pending.approvers.clear();
  }

  private *closed(
    record: RecordOf<"motion.closed">,
    state: TaskState,
    text: string | null,
  ): Generator<string, void, void> {
    const { motion, outcome, selfApproved, recheckSha256 } = record.event;
    const pending = this.open.get(motion);
    this.open.delete(motion);
    if (outcome !== "approved") return;
    if (!pending) return yield `Motion ${motion} is approved, but was not open.`;
    const { evidence: first, approvers, proposer } = pending;
    const { kind } = first.facts;
    const stale = whyStale(footingOf(first.basis, kind), kind, state);
    if (stale) yield `Motion ${motion} was stale. ${stale}`;
    let evidence: Frozen | null = first;
    if (needsVotes(first)) {
      const { length: approvals } = [...approvers].filter((id) => this.governs(id, first.task));
      if (approvals < state.policy.quorum)
        yield `Motion ${motion} had ${approvals} of ${state.policy.quorum} approvals from its task's governors.`;
      if (approvers.has(proposer) && !selfApproved)
        yield `Motion ${motion} was approved by its proposer, and is not marked so.`;
      evidence = yield* examine(record, state, recheckSha256, text);
      if (evidence && summaryOf(evidence) !== summaryOf(first))
        yield `Motion ${motion} did something other than was voted on.`;
    }
    this.owed = { motion, evidence: evidence ?? first };
    this.approved++;
    this.selfApproved += Number(selfApproved);
  }

  /** Only the demo's simulated people never joined. */
  private governs(person: string, task: string) {
    const access = this.people.get(person);
    if (!access) return DEMO_TASKS.includes(task);
    return access.roles.includes("governor") && (access.tasks?.includes(task) ?? true);
  }
}

/** Holds frozen evidence against its hash and the ledger, and computes its checks again. */
function* examine(
  record: LedgerRecord,
  state: TaskState | null,
  hash: string | null,
  text: string | null,
): Generator<string, Frozen | null> {
  if (text === null || sha256(text) !== hash) {
    yield "Its evidence is missing, or does not match its hash.";
    return null;
  }
  const { cited, ...evidence } = motionEvidenceSchema.parse(JSON.parse(text));
  if (evidence.task !== record.task || evidence.at !== record.at || !isSame(evidence.basis, state)) {
    yield "Its evidence was not frozen from the task as the ledger then had it.";
  }
  const checks = checksOf(evidence);
  for (const { name, ok, message } of checks) if (!ok) yield `Its check ${name} is not met by its evidence: ${message}`;
  const names = (list: typeof checks) => list.map(({ name }) => name);
  if (checks.every(({ ok }) => ok) && !isSame(names(checks), names(evidence.checks)))
    yield "It lists other checks than apply to it.";
  return evidence;
}

function carriesOut(event: LedgerEvent, motion: number, evidence: Frozen) {
  const { facts } = evidence;
  if (facts.kind === "rubric") return event.type === "rubric.saved" && event.sha256 === digestOf(facts.rubric);
  if (facts.kind === "void") return event.type === "labels.voided" && isSame(event.target, facts.target);
  return isSame(event, effectOf(evidence, motion));
}

function needsMotion({ event, at }: LedgerRecord, state: TaskState | null) {
  switch (event.type) {
    case "task.declared":
      return (
        whyMotionIsNeeded(state, event.declaration) !== null ||
        !isSame(event.positions, carriedPositions(state, event.declaration, at))
      );
    case "policy.changed":
      return isGoverned(state!);
    case "rubric.saved":
      return isGoverned(state!) && state!.declaration.evaluators.some((it) => it.evaluation_basis.ref === event.ref);
    default:
      return "motion" in event;
  }
}
