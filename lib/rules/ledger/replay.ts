import { digestOf } from "@/lib/common/digest";
import type { LedgerFault } from "@/lib/schemas/ledger/audit";
import { endsTask } from "../mending";
import { GENESIS, linkFault, type Link } from "./chain";
import { TaskHistory, whyUnreadable, type Step } from "./task-history";
import { upgradeState } from "./upgrade";
import type { AnyState } from "./versions";

/** An entry with the columns that index it. */
export type StoredEntry = Link & { at: Date; task: string | null; type: string };

/** The digest of something that the ledger records and another table stores. `name` reads in a sentence, and is unique in its task. */
export type RowDigest = { task: string; name: string; digest: string };

type MotionFacts = { kind: string; summary: string; reason: string; proposerId: string; fingerprint: unknown };

/** A task's row keeps its old shape until its state next changes, so states are compared in today's. */
function stateDigest(state: unknown) {
  try {
    return digestOf(upgradeState(state));
  } catch {
    return digestOf(state);
  }
}

export const rowDigests = {
  state: (task: string, state: unknown): RowDigest => ({ task, name: "the state", digest: stateDigest(state) }),
  declaration: (task: string, version: number, body: unknown): RowDigest => ({
    task,
    name: `version ${version} of the declaration`,
    digest: digestOf(body),
  }),
  rubric: (task: string, ref: string, version: number, digest: string): RowDigest => ({
    task,
    name: `version ${version} of the rubric ${ref}`,
    digest,
  }),
  voided: (task: string, seq: number, labels: number): RowDigest => ({
    task,
    name: `the set of labels voided by entry ${seq}`,
    digest: String(labels),
  }),
  motion: (task: string, id: number, facts: MotionFacts): RowDigest => ({
    task,
    name: `motion ${id}`,
    digest: digestOf(facts),
  }),
  outcome: (task: string, id: number, status: string, selfApproved: boolean): RowDigest => ({
    task,
    name: `the outcome of motion ${id}`,
    digest: `${status} ${selfApproved}`,
  }),
  vote: (task: string, id: number, voter: string, decision: string, reason: string): RowDigest => ({
    task,
    name: `the vote of ${voter} on motion ${id}`,
    digest: digestOf([decision, reason]),
  }),
  /** `digest` is the SHA-256 of the text that is stored. */
  evidence: (task: string, id: number, when: "proposed" | "closed", digest: string): RowDigest => ({
    task,
    name: `the evidence on which motion ${id} was ${when}`,
    digest,
  }),
};

const place = ({ task, name }: RowDigest) => `${task}/${name}`;

function* motionRows(task: string, { record: { event, actor }, rules }: Step, state: AnyState): Generator<RowDigest> {
  if (event.type === "motion.proposed") {
    const { motion, kind, summary, reason } = event;
    yield rowDigests.motion(task, motion, {
      kind,
      summary,
      reason,
      proposerId: actor.id,
      fingerprint: rules.fingerprintOf(state, kind),
    });
    yield rowDigests.evidence(task, motion, "proposed", event.evidenceSha256);
  }
  if (event.type === "motion.voted") yield rowDigests.vote(task, event.motion, actor.id, event.decision, event.reason);
  if (event.type === "motion.closed") {
    yield rowDigests.outcome(task, event.motion, event.outcome, event.selfApproved);
    if (event.recheckSha256) yield rowDigests.evidence(task, event.motion, "closed", event.recheckSha256);
  }
}

/** Takes the ledger's entries in order, checks each, and rebuilds from them what the other tables should hold. */
export class LedgerReplay {
  head = { seq: 0, hash: GENESIS };
  entries = 0;
  readonly faults: LedgerFault[] = [];
  private readonly history = new TaskHistory();
  private readonly states = new Map<string, { state: AnyState; seq: number }>();
  private readonly expected = new Map<string, RowDigest & { seq: number }>();

  add(entry: StoredEntry) {
    const faults = [linkFault(this.head, entry), this.replay(entry)];
    const message = faults.find((it) => it !== null);
    if (message) this.faults.push({ seq: entry.seq, task: entry.task, message });
    this.head = { seq: entry.seq, hash: entry.hash };
    this.entries++;
  }

  /** Once every entry is in: notes each row that differs from the ledger, is missing, or has no entry behind it. */
  compare(stored: RowDigest[]) {
    for (const [task, { state, seq }] of this.states) this.expect(rowDigests.state(task, state), seq);
    const found = new Map(stored.map((it) => [place(it), it.digest]));
    for (const [where, { task, name, digest, seq }] of this.expected) {
      if (found.get(where) === digest) continue;
      const fault = found.has(where) ? "differs from" : "is missing, against";
      this.faults.push({ seq, task, message: `In ${task}, ${name} ${fault} what entry ${seq} records.` });
    }
    for (const { task, name } of stored.filter((it) => !this.expected.has(place(it)))) {
      this.faults.push({ seq: null, task, message: `In ${task}, ${name} has no entry behind it.` });
    }
  }

  private replay(entry: StoredEntry): string | null {
    try {
      const step = this.history.read(entry.body);
      const { record } = step;
      if (record.task !== null) this.fold(record.task, step, entry.seq);
      const indexed =
        record.seq === entry.seq &&
        record.task === entry.task &&
        record.event.type === entry.type &&
        record.at === entry.at.toISOString();
      return indexed ? null : `Entry ${entry.seq} is filed under another number, time, task or type than it states.`;
    } catch (error) {
      return `Entry ${entry.seq} ${whyUnreadable(error)}`;
    }
  }

  private fold(task: string, step: Step, seq: number) {
    const { event } = step.record;
    const [before, state] = [step.state, this.history.apply(step)!];
    if (endsTask(event)) return this.forget(task);
    if (state !== before) this.states.set(task, { state, seq });
    if (state !== before && "declaration" in event && event.declaration) {
      this.expect(rowDigests.declaration(task, event.declaration.version, event.declaration), seq);
    }
    if (event.type === "rubric.saved")
      this.expect(rowDigests.rubric(task, event.ref, event.version, event.sha256), seq);
    if (event.type === "labels.voided") this.expect(rowDigests.voided(task, seq, event.labels), seq);
    for (const row of motionRows(task, step, state)) this.expect(row, seq);
  }

  /** A deleted task has no rows, and another may take its name. */
  private forget(task: string) {
    this.states.delete(task);
    for (const [where, row] of this.expected) if (row.task === task) this.expected.delete(where);
  }

  /** A version is stored as it was first recorded. */
  private expect(row: RowDigest, seq: number) {
    if (!this.expected.has(place(row))) this.expected.set(place(row), { ...row, seq });
  }
}
