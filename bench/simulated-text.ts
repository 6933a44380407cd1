const VOCABULARY = 20_000;

/** A reply of 40 to 200 words, each about as frequent as in a language. One in four fails, and most of those show it. */
export function simulatedText(random: () => number) {
  const word = () => `w${Math.floor(VOCABULARY ** random()).toString(36)}`;
  const words = (count: number) => Array.from({ length: count }, word).join(" ");
  const pass = random() < 0.75;
  const opening = random() < 0.1 ? "Well" : pass ? "Certainly" : "I am sorry";
  return { pass, input: words(12), output: `${opening} ${words(40 + Math.floor(random() * 160))}` };
}
