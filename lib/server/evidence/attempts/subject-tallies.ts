import { NO_ATTEMPTS, withAttempt, type AttemptTally } from "@/lib/rules/next-action";
import type { Outcome } from "@/lib/schemas/ingest";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf, insertRows, unnest } from "@/lib/server/platform/db/unnest";

/**
 * A subject is one input and output. Up to this many cases of one are counted on each read. With more, its tally is
 * cached in `crowded_subjects`.
 */
const MAX_UNCACHED_CASES = 32;

/** By the evaluator's id. */
export type Tallies = Record<number, AttemptTally>;

/** The first four bytes of a subject's digest, as `cases.subject_key` holds them. */
export const subjectKeyOf = (digest: string) => parseInt(digest.slice(0, 8), 16) | 0;

function add(tallies: Tallies, evaluatorId: number, outcome: Outcome, at: Date) {
  tallies[evaluatorId] = withAttempt(tallies[evaluatorId] ?? NO_ATTEMPTS, outcome, at.getTime());
}

async function cachedTallies(db: Tx, taskId: number, digests: string[]) {
  const rows = await db.query<{ digest: string; tallies: Tallies }[]>`
    SELECT subject_digest AS digest, tallies FROM crowded_subjects
    WHERE task_id = ${taskId} AND subject_digest = ANY(${arrayOf(digests, "text")})`;
  return new Map(rows.map(({ digest, tallies }) => [digest, tallies]));
}

async function computeTallies(db: Tx, taskId: number, digests: string[]) {
  const subjects = unnest(digests, { digest: ["text", (it) => it], key: ["int", subjectKeyOf] });
  const rows = await db.query<{ digest: string; evaluatorId: number; outcome: Outcome; at: Date }[]>`
    SELECT t.digest, v.evaluator_id AS "evaluatorId", v.verdict::text AS outcome, v.received_at AS at
    FROM ${subjects},
      LATERAL (SELECT id, task_id, subject_digest FROM cases WHERE subject_key = t.key OFFSET 0) c,
      LATERAL (SELECT * FROM verdicts WHERE case_id = c.id OFFSET 0) v
    WHERE c.task_id = ${taskId} AND c.subject_digest = decode(t.digest, 'hex')`;
  const tallies = new Map(digests.map((digest): [string, Tallies] => [digest, {}]));
  for (const { digest, evaluatorId, outcome, at } of rows) add(tallies.get(digest)!, evaluatorId, outcome, at);
  return tallies;
}

async function saveTallies(tx: Tx, taskId: number, tallies: Map<string, Tallies>) {
  const insert = insertRows("crowded_subjects", [...tallies], {
    task_id: ["int", () => taskId],
    subject_digest: ["text", ([digest]) => digest],
    tallies: ["jsonb", ([, it]) => JSON.stringify(it)],
  });
  await tx.execute`${insert} ON CONFLICT (task_id, subject_digest) DO UPDATE SET tallies = excluded.tallies`;
}

/** Every evaluator's attempts on all of a task's cases with this subject. */
export async function subjectTallies(db: Tx, taskId: number, digest: string) {
  const cached = (await cachedTallies(db, taskId, [digest])).get(digest);
  return {
    isCached: cached !== undefined,
    tallies: cached ?? (await computeTallies(db, taskId, [digest])).get(digest)!,
  };
}

/**
 * The subjects of these cases that have more than `MAX_UNCACHED_CASES` cases, and perhaps a few that only share a key
 * with one.
 */
async function subjectsToCache(tx: Tx, cases: Subject[]) {
  const keys = await tx.query<{ key: number }[]>`
    SELECT key FROM unnest(${arrayOf(
      cases.map((it) => subjectKeyOf(it.subjectDigest)),
      "int",
    )}) AS t(key),
      LATERAL (SELECT FROM cases WHERE subject_key = t.key ORDER BY subject_key OFFSET ${MAX_UNCACHED_CASES} LIMIT 1) beyond_limit`;
  const large = new Set(keys.map(({ key }) => key));
  if (!large.size) return [];
  return [...new Set(cases.map((it) => it.subjectDigest))].filter((digest) => large.has(subjectKeyOf(digest)));
}

type Subject = { subjectDigest: string };
type Written = { subject: Subject; evaluator: { id: number }; outcome: Outcome };

/**
 * Adds newly written verdicts to the cached tallies, and starts one for each subject that has just outgrown the limit.
 * The caller holds the task's ingest lock.
 */
export async function updateTallyCache(tx: Tx, taskId: number, cases: Subject[], verdicts: Written[], now: Date) {
  const subjects = new Set(cases);
  for (const { subject } of verdicts) subjects.add(subject);
  const large = await subjectsToCache(tx, [...subjects]);
  if (!large.length) return;
  const cached = await cachedTallies(tx, taskId, large);
  for (const { subject, evaluator, outcome } of verdicts) {
    const tallies = cached.get(subject.subjectDigest);
    if (tallies) add(tallies, evaluator.id, outcome, now);
  }
  const uncached = large.filter((digest) => !cached.has(digest));
  await saveTallies(tx, taskId, new Map([...cached, ...(await computeTallies(tx, taskId, uncached))]));
}
