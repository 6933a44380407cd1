import { z } from "zod";
import { usageOf } from "./read-completion";

/** No server's context is so small that it cuts a prompt to fewer tokens. */
const SMALLEST_CUT = 1_024;

/** A word, up to three digits, or up to four characters of a script without spaces: each takes a token or more. */
const PIECE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,4}|\p{L}[\p{L}\p{M}'’]*|\p{N}{1,3}/gu;

/** Some tokenizers join a few words. */
const TOKENS_A_PIECE = 0.85;

const fromOllama = z.object({ system_fingerprint: z.literal("fp_ollama") });
const isPowerOfTwo = (count: number) => Number.isInteger(Math.log2(count));

/** The tokens that the model read, if the reply's count shows that the server dropped part of the prompt unasked. */
export function truncatedTo(reply: unknown, prompt: string): number | null {
  const read = usageOf(reply)?.input ?? 0;
  if (read < SMALLEST_CUT) return null;
  let pieces = 0;
  while (PIECE.test(prompt)) pieces++;
  if (read < pieces * TOKENS_A_PIECE) return read;
  if (!fromOllama.safeParse(reply).success) return null;
  // Ollama cuts a prompt to its context's size or, in later versions, to half of it and two or three tokens.
  const halved = (isPowerOfTwo(read - 2) || isPowerOfTwo(read - 3)) && Buffer.byteLength(prompt) > 5 * read;
  return halved || (isPowerOfTwo(read) && read > SMALLEST_CUT) ? read : null;
}
