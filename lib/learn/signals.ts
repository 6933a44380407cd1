import { textOf, wordsOf } from "./words";

/** What a classifier reads of a case. */
export type Text = { input?: unknown; output: unknown; reference?: unknown; evidence?: unknown };

/** The measures that are read beside the words, in the order of their weights. Each lies between 0 and about 1. */
export const SIGNALS = [
  "length",
  "words from the input",
  "having a reference",
  "words of the reference that it has",
  "its own words that are in the reference",
  "the whole reference",
  "any word of the reference",
  "spelling like the reference",
  "lying within the reference",
  "numbers that the reference has",
  "numbers other than the reference's",
  "having evidence",
  "words from the evidence",
  "word pairs from the evidence",
  "numbers that the evidence lacks",
] as const;

const MAX_REFERENCES = 20;
const SPELLING_CHARACTERS = 400;

function shareIn(items: string[], known: Set<string>) {
  let found = 0;
  for (const item of items) if (known.has(item)) found++;
  return found && found / items.length;
}

const pairsOf = (words: string[]) => words.slice(1).map((word, at) => `${words[at]} ${word}`);
const numbersOf = (words: string[]) => words.flatMap((word) => word.match(/^\d+/) ?? []);

/** Runs of three letters, without accents or spaces, so that "Pelé" is close to "Pele" and "1990s" to "1990". */
function trigramsOf(words: string[]) {
  const letters = words.join("").slice(0, SPELLING_CHARACTERS).normalize("NFD").replace(/\p{M}/gu, "");
  return Array.from({ length: Math.max(1, letters.length - 2) }, (_, at) => letters.slice(at, at + 3));
}

/** A reference may list several right answers, as an array or between bars. The closest one counts. */
function referenceSignals(words: string[], asked: Set<string>, reference: unknown): number[] {
  const listed = Array.isArray(reference) ? reference.map(textOf) : textOf(reference).split("|");
  const answers = listed
    .slice(0, MAX_REFERENCES)
    .map(wordsOf)
    .filter((answer) => answer.length);
  if (!answers.length) return Array<number>(9).fill(0);
  // Repeating the question shows nothing about the answer.
  const beyondInput = (all: string[]) => (all.every((it) => asked.has(it)) ? all : all.filter((it) => !asked.has(it)));
  const [own, said] = [beyondInput(words), new Set(words)];
  const [spelling, ownSpelling] = [new Set(trigramsOf(words)), trigramsOf(own)];
  const best = (measure: (answer: string[]) => number) => Math.max(...answers.map(measure));
  const recall = best((answer) => shareIn(beyondInput(answer), said));
  const [numbers, expected] = [numbersOf(own), new Set(answers.flatMap(numbersOf))];
  const rightNumbers = shareIn(numbers, expected);
  return [
    1,
    recall,
    best((answer) => shareIn(own, new Set(answer))),
    Number(recall === 1),
    Number(recall > 0),
    best((answer) => shareIn(trigramsOf(answer), spelling)),
    best((answer) => shareIn(ownSpelling, new Set(trigramsOf(answer)))),
    rightNumbers,
    Number(numbers.length > 0 && expected.size > 0 && rightNumbers < 1),
  ];
}

function evidenceSignals(words: string[], evidence: unknown): number[] {
  const given = (Array.isArray(evidence) ? evidence : [evidence]).flatMap((item) => wordsOf(textOf(item)));
  if (!given.length) return [0, 0, 0, 0];
  const numbers = numbersOf(words);
  return [
    1,
    shareIn(words, new Set(given)),
    shareIn(pairsOf(words), new Set(pairsOf(given))),
    Number(numbers.length > 0 && shareIn(numbers, new Set(numbersOf(given))) < 1),
  ];
}

/** `words` are those of the output. */
export function signalsOf(words: string[], { input, reference, evidence }: Text): number[] {
  const asked = new Set(wordsOf(textOf(input)));
  return [
    Math.log1p(words.length) / 6,
    shareIn(words, asked),
    ...referenceSignals(words, asked, reference),
    ...evidenceSignals(words, evidence),
  ];
}
