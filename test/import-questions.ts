import { findQuestions } from "@/lib/importers/guess/find-questions";
import { guessMapping } from "@/lib/importers/guess/guess-mapping";
import { guessFormat } from "@/lib/importers/read-rows";
import { surveyFile } from "@/lib/importers/survey";
import { readFile, sourceOf } from "./imports";

/**
 * Goes through the wizard with no server. Each of `replies` is [a question's id, the start of an answer], and is used
 * once. Any other question gets its first answer, which keeps the guess. `asked` lists the ids in order.
 */
export async function answerQuestions(content, name = "data.csv", replies = []) {
  const source = sourceOf(content, name);
  const format = await guessFormat(source);
  const { rows, columns, complete } = await surveyFile(source, { format });
  const guess = guessMapping(format, name, rows, columns);
  const [asked, settled, unused] = [[], [], [...replies]];
  let mapping = guess;
  for (;;) {
    const [question] = findQuestions({ columns, complete, mapping, properties: [] }, settled);
    if (!question) break;
    if (asked.push(question.id) > 50) throw new Error(`The questions do not end: ${asked.join(", ")}`);
    const at = unused.findIndex(([id]) => id === question.id);
    const start = at === -1 ? "" : unused.splice(at, 1)[0][1];
    const answer = question.answers.find(({ label }) => label.startsWith(start));
    if (!answer) throw new Error(`No answer to ${question.id} starts with "${start}".`);
    mapping = { ...mapping, ...answer.changes };
    settled.push(...answer.settles);
  }
  if (unused.length) throw new Error(`Never asked: ${unused.join("; ")}. Asked: ${asked.join(", ")}`);
  return { asked, guess: JSON.parse(JSON.stringify(guess)), mapping: { ...mapping, selection: "random" } };
}

/** Each judge's "caught/missed/passed/wrongly failed" against the cases on which all the labels agree. */
export async function countsOf(content, mapping, name?) {
  const { entries, problems } = await readFile(content, mapping, name);
  if (problems.length) throw new Error(JSON.stringify(problems[0]));
  const counts = {};
  for (const { id, verdicts } of entries) {
    const [gold, other] = new Set(
      entries.flatMap((it) => (it.id === id ? it.labels.map(({ verdict }) => verdict) : [])),
    );
    for (const { column, given } of verdicts) {
      const cell = other
        ? -1
        : ["fail fail", "fail pass", "pass pass", "pass fail"].indexOf(`${gold} ${given.verdict}`);
      counts[column] ??= [0, 0, 0, 0];
      if (cell !== -1) counts[column][cell]++;
    }
  }
  return Object.fromEntries(Object.entries(counts).map(([column, cells]) => [column, cells.join("/")]));
}
