import { stringifyJson } from "@/lib/common/json";

export type Items<T> = Iterable<T> | AsyncIterable<T>;

/** Well inside the API's limits, so that a retry is cheap. */
const BATCH_ITEMS = 1_000;
const BATCH_BYTES = 4 * 1024 * 1024;

/** The JSON bodies `{ [field]: […] }` that carry the items, each with the place of its first item. */
export async function* inBatches(field: string, items: Items<unknown>) {
  let [texts, bytes, start] = [[] as string[], 0, 0];
  function take() {
    const batch = { start, json: `{"${field}":[${texts.join(",")}]}` };
    [texts, bytes, start] = [[], 0, start + texts.length];
    return batch;
  }
  for await (const item of items) {
    const text = stringifyJson(item);
    const size = Buffer.byteLength(text);
    if (texts.length && bytes + size > BATCH_BYTES) yield take();
    bytes += size;
    if (texts.push(text) === BATCH_ITEMS) yield take();
  }
  if (texts.length) yield take();
}
