import { rowDigests, type RowDigest } from "@/lib/rules/ledger/replay";
import type { Tx } from "@/lib/server/platform/db";

const PAGE = 20;

/** The hashes under which some other text is stored. Evidence is large, so each statement reads only a little. */
export async function alteredEvidence(db: Tx): Promise<Set<string>> {
  const altered = new Set<string>();
  for (let after: string | undefined = ""; after !== undefined;) {
    const page: { sha256: string; intact: boolean }[] = await db.query`
      SELECT sha256, sha256 = encode(sha256(convert_to(body, 'UTF8')), 'hex') AS intact
      FROM (SELECT * FROM motion_evidence WHERE sha256 > ${after} ORDER BY sha256 LIMIT ${PAGE}) e ORDER BY sha256`;
    for (const { sha256, intact } of page) if (!intact) altered.add(sha256);
    after = page[PAGE - 1]?.sha256;
  }
  return altered;
}

/** What the tables of motions, votes and frozen evidence say, to be held against the ledger. */
export async function storedMotions(db: Tx, altered: Set<string>): Promise<RowDigest[]> {
  const kept = new Set(
    (await db.orm.motionEvidence.findMany({ select: { sha256: true } })).map(({ sha256 }) => sha256),
  );
  const motions = await db.orm.motion.findMany({
    omit: { citedLabels: true },
    include: { votes: true, task: { select: { name: true } } },
  });
  return motions.flatMap(({ id, task: { name }, kind, summary, reason, proposerId, footing, ...row }) => {
    const evidence = (when: "proposed" | "closed", hash: string | null) =>
      hash !== null && kept.has(hash) ? [rowDigests.evidence(name, id, when, altered.has(hash) ? "" : hash)] : [];
    return [
      rowDigests.motion(name, id, { kind, summary, reason, proposerId, fingerprint: footing }),
      ...(row.status === "open" ? [] : [rowDigests.outcome(name, id, row.status, row.selfApproved)]),
      ...row.votes.map((it) => rowDigests.vote(name, id, it.userId, it.decision, it.reason)),
      ...evidence("proposed", row.evidenceSha256),
      ...evidence("closed", row.recheckSha256),
    ];
  });
}
