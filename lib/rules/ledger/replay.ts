import { digestOf } from "@/lib/common/digest";
import type { LedgerRecord } from "@/lib/schemas/ledger";
import type { LedgerFault } from "@/lib/schemas/ledger/audit";
import { footingOf } from "../governance/staleness";
import { applyEntry, type TaskState } from "../task-state";
import { GENESIS, linkFault, type Link } from "./chain";

/** An entry with the columns that index it. */
export type StoredEntry = Link & { at: Date; task: string | null; type: string };

/** Something that the ledger fixes and another table holds. `name` reads in a sentence, and is unique in its task. */
export type Holding = { task: string; name: string; digest: string };

type MotionFacts = { kind: string; summary: string; reason: string; proposerId: string; footing: unknown };

export const holdings = {
  state: (task: string, state: unknown): Holding => ({ task, name: "the state", digest: digestOf(state) }),
  declaration: (task: string, version: number, body: unknown): Holding => ({
    task,
    name: `version ${version} of the declaration`,
    digest: digestOf(body),
  }),
  rubric: (task: string, ref: string, version: number, digest: string): Holding => ({
    task,
    name: `version ${version} of the rubric ${ref}`,
    digest,
  }),
  voided: (task: string, seq: number, labels: number): Holding => ({
    task,
    name: `the set of labels voided by entry ${seq}`,
    digest: String(labels),
  }),
  motion: (task: string, id: number, facts: MotionFacts): Holding => ({
    task,
    name: `motion ${id}`,
    digest: digestOf(facts),
  }),
  outcome: (task: string, id: number, status: string, selfApproved: boolean): Holding => ({
    task,
    name: `the outcome of motion ${id}`,
    digest: `${status} ${selfApproved}`,
  }),
  vote: (task: string, id: number, voter: string, decision: string, reason: string): Holding => ({
    task,
    name: `the vote of ${voter} on motion ${id}`,
    digest: digestOf([decision, reason]),
  }),
  /** `digest` is the SHA-256 of the text that is stored. */
  evidence: (task: string, id: number, when: "proposed" | "closed", digest: string): Holding => ({
    task,
    name: `the evidence on which motion ${id} was ${when}`,
    digest,
  }),
};

const place = ({ task, name }: Holding) => `${task}/${name}`;

function* motionHoldings(task: string, { event, actor }: LedgerRecord, state: TaskState): Generator<Holding> {
  if (event.type === "motion.proposed") {
    const { motion, kind, summary, reason } = event;
    yield holdings.motion(task, motion, {
      kind,
      summary,
      reason,
      proposerId: actor.id,
      footing: footingOf(state, kind),
    });
    yield holdings.evidence(task, motion, "proposed", event.evidenceSha256);
  }
  if (event.type === "motion.voted") yield holdings.vote(task, event.motion, actor.id, event.decision, event.reason);
  if (event.type === "motion.closed") {
    yield holdings.outcome(task, event.motion, event.outcome, event.selfApproved);
    if (event.recheckSha256) yield holdings.evidence(task, event.motion, "closed", event.recheckSha256);
  }
}

/** Takes the ledger's entries in order, checks each, and rebuilds from them what the other tables should hold. */
export class LedgerReplay {
  head = { seq: 0, hash: GENESIS };
  entries = 0;
  readonly faults: LedgerFault[] = [];
  private readonly states = new Map<string, { state: TaskState; seq: number }>();
  private readonly expected = new Map<string, Holding & { seq: number }>();

  add(entry: StoredEntry) {
    const faults = [linkFault(this.head, entry), this.replay(entry)];
    const message = faults.find((it) => it !== null);
    if (message) this.faults.push({ seq: entry.seq, task: entry.task, message });
    this.head = { seq: entry.seq, hash: entry.hash };
    this.entries++;
  }

  /** Once every entry is in: notes each holding that differs from the ledger, is missing, or has no entry behind it. */
  compare(stored: Holding[]) {
    for (const [task, { state, seq }] of this.states) this.expect(holdings.state(task, state), seq);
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
      const record = JSON.parse(entry.body) as LedgerRecord;
      if (record.task !== null) this.fold(record.task, record, entry.seq);
      const indexed =
        record.seq === entry.seq &&
        record.task === entry.task &&
        record.event.type === entry.type &&
        record.at === entry.at.toISOString();
      return indexed ? null : `Entry ${entry.seq} is filed under another number, time, task or type than it states.`;
    } catch {
      return `Entry ${entry.seq} cannot be read as an act that could follow those before it.`;
    }
  }

  private fold(task: string, record: LedgerRecord, seq: number) {
    const { event } = record;
    const before = this.states.get(task)?.state ?? null;
    const state = applyEntry(before, record);
    if (state !== before) this.states.set(task, { state, seq });
    if (state !== before && "declaration" in event && event.declaration) {
      this.expect(holdings.declaration(task, event.declaration.version, event.declaration), seq);
    }
    if (event.type === "rubric.saved") this.expect(holdings.rubric(task, event.ref, event.version, event.sha256), seq);
    if (event.type === "labels.voided") this.expect(holdings.voided(task, seq, event.labels), seq);
    for (const holding of motionHoldings(task, record, state)) this.expect(holding, seq);
  }

  /** A version is stored as it was first recorded. */
  private expect(holding: Holding, seq: number) {
    if (!this.expected.has(place(holding))) this.expected.set(place(holding), { ...holding, seq });
  }
}
