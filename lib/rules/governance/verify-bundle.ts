import { bundleLineSchema, type BundleLine } from "@/lib/schemas/audit-bundle";
import type { LedgerRecord } from "@/lib/schemas/ledger";
import { GENESIS, linkFault } from "../ledger-chain";
import { DecisionAudit } from "./decision-audit";

function parseLine(line: string): BundleLine | undefined {
  try {
    return bundleLineSchema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

/** Checks a bundle line by line: the chain, the hashes, and every decision. `keptHead` must be somewhere in the chain. */
export async function verifyBundle(lines: AsyncIterable<string> | Iterable<string>, keptHead?: string) {
  const audit = new DecisionAudit();
  const faults: string[] = [];
  let [head, number, holdsKeptHead] = [{ seq: 0, hash: GENESIS }, 0, keptHead === undefined];
  let stated: { entries: number; head: string } | undefined;
  let evidence: string | null = null;

  for await (const text of lines) {
    number++;
    if (!text.trim()) continue;
    const line = parseLine(text.trim());
    if (!stated) {
      if (!line || !("bundle" in line)) break;
      stated = line;
    } else if (!line || "bundle" in line) faults.push(`Line ${number} is neither an entry nor evidence.`);
    else if ("evidence" in line) evidence = line.evidence;
    else {
      const broken = linkFault(head, line);
      faults.push(
        ...(broken ? [broken] : []),
        ...decisionFaults(audit, line, evidence).map((it) => `Entry ${line.seq}: ${it}`),
      );
      [head, evidence] = [{ seq: line.seq, hash: line.hash }, null];
      holdsKeptHead ||= line.hash === keptHead;
    }
  }

  if (!stated) faults.push("This is not an audit bundle: it does not start with a bundle's header.");
  else if (stated.entries !== head.seq || stated.head !== head.hash) {
    faults.push(
      `The bundle ends at entry ${head.seq}, not at the head that its header gives for entry ${stated.entries}.`,
    );
  }
  if (stated && !holdsKeptHead)
    faults.push("No entry has the head that you kept. The ledger was cut short or rewritten.");
  return { entries: head.seq, head: head.hash, decisions: audit.approved, selfApproved: audit.selfApproved, faults };
}

function decisionFaults(audit: DecisionAudit, { seq, body }: { seq: number; body: string }, evidence: string | null) {
  try {
    const record = JSON.parse(body) as LedgerRecord;
    return [...(record.seq === seq ? [] : [`It says that it is entry ${record.seq}.`]), ...audit.add(record, evidence)];
  } catch {
    return ["It cannot be read as an act that could follow those before it."];
  }
}
