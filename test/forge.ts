import { sha256 } from "@/lib/common/digest";
import { canonicalJson } from "@/lib/common/json";
import { chainHash, GENESIS } from "@/lib/rules/ledger/chain";

/** The bundle as someone who controls the database would forge it: changed, with every hash computed again. */
export function forge(lines, change) {
  let entries = [];
  let evidence;
  for (const line of lines.slice(1).map((it) => JSON.parse(it))) {
    if (line.body) entries.push({ ...JSON.parse(line.body), evidence });
    evidence = line.evidence && JSON.parse(line.evidence);
  }
  const first = (type, kind?) => entries.find(({ event }) => event.type === type && (!kind || event.kind === kind));
  change(first, (...dropped) => (entries = entries.filter((it) => !dropped.includes(it))));

  const hashes = new Map();
  let head = GENESIS;
  const body = entries.flatMap(({ evidence: frozen, ...entry }, at) => {
    const text = frozen && canonicalJson(frozen);
    if (entry.event.type === "motion.proposed") hashes.set(entry.event.motion, sha256(text));
    if (entry.event.evidenceSha256) entry.event.evidenceSha256 = hashes.get(entry.event.motion);
    else if (text) entry.event.recheckSha256 = sha256(text);
    const link = { seq: at + 1, prevHash: head, body: canonicalJson({ ...entry, seq: at + 1 }) };
    return [...(text ? [{ evidence: text }] : []), { ...link, hash: (head = chainHash(head, link.body)) }];
  });
  return [{ ...JSON.parse(lines[0]), entries: entries.length, head }, ...body].map((it) => JSON.stringify(it));
}

/** Adds to a judge's counts of failures caught and missed, and leaves its rates as they are. */
export function moveCounts(measure, caught, missed) {
  measure.counts.goldFail.fail += caught;
  measure.counts.goldFail.pass += missed;
  measure.pairs += caught + missed;
}
