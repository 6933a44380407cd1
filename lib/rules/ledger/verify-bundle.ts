import { bundleLineSchema, type BundleLine } from "@/lib/schemas/ledger/audit-bundle";
import { GENESIS, linkFault } from "./chain";
import { DecisionAudit } from "./decision-audit";
import { TaskHistory, whyUnreadable } from "./task-history";

function parseLine(line: string): BundleLine | undefined {
  try {
    return bundleLineSchema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

/** `seq` is null where no one entry is at fault. */
type Fault = { seq: number | null; message: string };

/**
 * Checks a bundle line by line: the chain, the hashes, and every decision. `keptHead` must be somewhere in the chain.
 * Null if it is not a bundle at all.
 */
export async function verifyBundle(lines: AsyncIterable<string> | Iterable<string>, keptHead?: string) {
  const [history, audit] = [new TaskHistory(), new DecisionAudit()];
  const faults: Fault[] = [];
  const fault = (message: string, seq: number | null = null) => faults.push({ seq, message });
  let [head, number, holdsKeptHead] = [{ seq: 0, hash: GENESIS }, 0, (keptHead ?? GENESIS) === GENESIS];
  let stated: { entries: number; head: string } | undefined;
  let evidence: string | null = null;

  for await (const text of lines) {
    number++;
    if (!text.trim()) continue;
    const line = parseLine(text.trim());
    if (!stated) {
      if (!line || !("bundle" in line)) break;
      stated = line;
    } else if (!line || "bundle" in line) fault(`Line ${number} is neither an entry nor evidence.`);
    else if ("evidence" in line) evidence = line.evidence;
    else {
      const broken = linkFault(head, line);
      if (broken) fault(broken, line.seq);
      for (const message of decisionFaults(history, audit, line, evidence))
        fault(`Entry ${line.seq}: ${message}`, line.seq);
      [head, evidence] = [{ seq: line.seq, hash: line.hash }, null];
      holdsKeptHead ||= line.hash === keptHead;
    }
  }

  if (!stated) return null;
  if (audit.owes) fault(`Entry ${head.seq} approves a motion, and no entry carries it out.`, head.seq);
  if (stated.entries !== head.seq || stated.head !== head.hash) {
    fault(`The bundle ends at entry ${head.seq}, not at the head that its header gives for entry ${stated.entries}.`);
  }
  if (!holdsKeptHead) fault("No entry has the head that you kept. The ledger was cut short or rewritten.");
  const { approved: decisions, selfApproved } = audit;
  return { ok: !faults.length, entries: head.seq, head: head.hash, decisions, selfApproved, faults };
}

function decisionFaults(
  history: TaskHistory,
  audit: DecisionAudit,
  { seq, body }: { seq: number; body: string },
  evidence: string | null,
) {
  try {
    const step = history.read(body);
    history.apply(step);
    const stated = step.record.seq;
    return [...(stated === seq ? [] : [`It says that it is entry ${stated}.`]), ...audit.add(step, evidence)];
  } catch (error) {
    return [`It ${whyUnreadable(error)}`];
  }
}
