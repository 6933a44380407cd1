/** Gives each thing that a person asks for one Idempotency-Key, however often the browser sends it. */

/** The same request so soon after its answer is the second half of a double click. */
const DOUBLE_CLICK_MS = 1_000;

const keys = new Map<string, { key: string; answeredAt?: number }>();

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Sends a request under its key. The key is used again while the request is on its way, after it has failed, since
 * only its answer may have been lost, and for a moment after it has worked.
 */
export async function withRequestKey<T>(signature: string, send: (key: string) => Promise<T>): Promise<T> {
  for (const [known, { answeredAt = Infinity }] of keys) {
    // Once something else has been asked for, as in pause, resume, pause, a repeat is meant.
    const isOver = known === signature ? answeredAt + DOUBLE_CLICK_MS < performance.now() : answeredAt < Infinity;
    if (isOver) keys.delete(known);
  }
  const entry = keys.get(signature) ?? { key: randomKey() };
  keys.set(signature, entry);
  try {
    const answer = await send(entry.key);
    entry.answeredAt ??= performance.now();
    return answer;
  } catch (error) {
    // The person has now been told to look first, so asking again is their decision.
    if ((error as { code?: string }).code === "outcome_unknown") keys.delete(signature);
    throw error;
  }
}
