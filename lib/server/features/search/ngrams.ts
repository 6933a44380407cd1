// Stored blocks hold these hashes. A change to this file or to block.ts needs a migration that empties search_blocks.

/** A short search has few n-grams to tell cases apart by, so the short ones set more bits each. */
export const NGRAMS = [
  { length: 6, bits: 2 },
  { length: 4, bits: 4 },
  { length: 3, bits: 3 },
] as const;

const ACCENTS = /[\u0300-\u036f]/g;
const DROPPED = -1;

/**
 * One code point for all those that any database's lower() might take for the same letter. Locales differ on İ and ς,
 * and some add an accent to a letter that they lower, so accents are dropped. Joining too many costs only time.
 */
function foldLetter(code: number): number {
  const isOne = (text: string) => [...text].length === 1;
  const given = String.fromCodePoint(code);
  const bare = given.normalize("NFD").replace(ACCENTS, "");
  if (!bare) return DROPPED;
  const lower = (isOne(bare) ? bare : given).toLowerCase();
  const upper = lower.toUpperCase();
  return (isOne(upper) ? upper.toLowerCase() : lower).codePointAt(0)!;
}

/** No letter past the first two planes has a capital. Each is folded when first met. */
const foldedLetters = new Int32Array(0x20000);

/** Folded text as bytes: one for a letter of an alphabet, and three for one of a larger script, which says more. */
export function foldText(text: string): Uint8Array {
  const bytes = Buffer.allocUnsafe(3 * text.length);
  let size = 0;
  for (let at = 0; at < text.length; at++) {
    let code = text.codePointAt(at)!;
    if (code > 0xffff) at++;
    if (code < foldedLetters.length) code = foldedLetters[code] ||= foldLetter(code);
    if (code === DROPPED) continue;
    if (code < 0x80) bytes[size++] = code;
    else if (code < 0x800) bytes[size++] = code | 0x80;
    else for (let shift = 0; shift < 21; shift += 7) bytes[size++] = (code >> shift) | 0x80;
  }
  return bytes.subarray(0, size);
}

/** The last step of MurmurHash3: every bit of the result depends on every bit of the word. */
export function mix(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

const seen = new Int32Array(2 ** 17);

/** A hash of each run of so many bytes, up to eight. Nearly all repeats are left out. */
export function hashNgrams(bytes: Uint8Array, length: number): Int32Array {
  const hashes = new Int32Array(Math.max(0, bytes.length - length + 1));
  const slots = Math.min(seen.length, 2 ** (34 - Math.clz32(bytes.length)));
  const shift = Math.clz32(slots) + 1;
  seen.fill(0, 0, slots);
  const maskOf = (count: number) => (count >= 4 ? -1 : 2 ** (8 * Math.max(0, count)) - 1);
  const [lowMask, highMask] = [maskOf(length), maskOf(length - 4)];
  let [low, high, count] = [0, 0, 0];
  for (let at = 0; at < bytes.length; at++) {
    high = ((high << 8) | (low >>> 24)) & highMask;
    low = ((low << 8) | bytes[at]!) & lowMask;
    if (at < length - 1) continue;
    const hash = Math.imul(low ^ Math.imul(high + length, 0x7feb352d), 0x9e3779b1);
    // Odd, so that an empty slot matches none.
    const key = hash | 1;
    const slot = hash >>> shift;
    hashes[count] = key;
    count += Number(seen[slot] !== key);
    seen[slot] = key;
  }
  return hashes.subarray(0, count);
}
