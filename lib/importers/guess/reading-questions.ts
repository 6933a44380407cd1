import { formatList } from "@/lib/common/format";
import { quote } from "@/lib/common/problem";
import type { ColumnProfile, ImportQuestion, LabelColumn } from "@/lib/schemas/import";
import type { VerdictValue } from "@/lib/schemas/ingest";
import { numberIn } from "../numbers";
import { meaningOf, OPPOSITES, usualSpelling } from "../verdict-text";
import { swapped } from "../words";
import { namesAPass, subjectOf } from "./column-names";
import { isOutrightWord, wordReader, wordsIn } from "./column-values";
import { withRole, withSpec } from "./edit-mapping";
import { named, question, questionId, rowsWhere, variedRows, type Asking, type Choice } from "./question";

/** A column with more unknown words than this is asked about the rest once these have a meaning. */
const WORDS_AT_ONCE = 8;

/** How a column of verdicts or labels is read: what fails, where its line lies, and what its other words mean. */
export function* readingQuestions(
  asking: Asking,
  spec: LabelColumn,
  profile: ColumnProfile,
): Generator<ImportQuestion> {
  const { mapping } = asking;
  const read = wordReader(spec, profile, mapping);
  const words = [
    ...new Set([...wordsIn(profile), ...(profile.range ? profile.cells.flatMap((it) => it.split(", ")) : [])]),
  ];
  for (const word of words.filter((it) => read(it) === "unknown").slice(0, WORDS_AT_ONCE)) {
    yield wordQuestion(asking, spec, profile, word);
  }

  const failing = rowsWhere(profile, (cell) => read(cell) === "fail");
  const shown = failing.length ? failing : rowsWhere(profile, (cell) => read(cell) === "pass");
  const these = `${shown.length > 1 ? "These two" : "This one"} would count as ${failing.length ? "failed" : "passed"}. Is that right?`;
  const leaveOut: Choice = ["Leave the column out", withRole(mapping, profile, "ignored")];
  const line = spec.passAt ?? spec.failAt;
  if (line !== undefined) {
    const [under, over] = [`under ${line}`, `of ${line} or more`];
    const turned = withSpec(mapping, spec, swapped(spec, []));
    yield question(asking, "line", profile, {
      message: `In ${named(profile)}, a score ${spec.failAt === undefined ? under : over} is a failure. ${these}`,
      // The rows nearest to the line show best whether it is in the right place.
      shown: shown.slice(0, 50).sort((a, b) => distance(profile, a, line) - distance(profile, b, line)),
      choices: [
        ["Yes"],
        [`No, ${spec.failAt === undefined ? "high" : "low"} scores are the failures`, turned, []],
        leaveOut,
      ],
    });
    return;
  }
  const open = wordsIn(profile).filter((word) => isOpenWord(word, profile));
  if (!open.length) return;
  const pairs = OPPOSITES.filter((pair) =>
    open.some((word) => (pair as readonly string[]).includes(usualSpelling(word))),
  );
  const meaning = (verdict: VerdictValue) =>
    formatList(
      pairs
        .flat()
        .filter((it) => read(it) === verdict)
        .map((it) => quote(it)),
    );
  yield question(asking, "failure", profile, {
    message: `In ${named(profile)}, ${meaning("fail") || "nothing"} means that the output is bad. ${these}`,
    shown,
    choices: [["Yes"], [`No, ${meaning("pass")} means bad`, withSpec(mapping, spec, swapped(spec, open))], leaveOut],
  });
}

const distance = ({ cells }: ColumnProfile, at: number, line: number) =>
  Math.abs((numberIn(cells[at]) ?? Infinity) - line);

/** Whether a word could as well mean a pass as a failure, as "yes" does until one knows the question. */
function isOpenWord(word: string, { name, words, technique }: ColumnProfile) {
  const meaning = meaningOf(word);
  if ((meaning !== "pass" && meaning !== "fail") || isOutrightWord(word) || technique || namesAPass(name)) return false;
  if (/^[✓✗]$/.test(usualSpelling(word))) return Boolean(subjectOf(name));
  return !words.find((it) => it.word === word)?.meaning;
}

function wordQuestion(asking: Asking, spec: LabelColumn, profile: ColumnProfile, word: string) {
  const { mapping } = asking;
  const isLabel = mapping.labels?.includes(spec);
  // An answer gives the word a meaning, so it needs no other record.
  const means = (label: string, verdict: VerdictValue | null): Choice => [
    label,
    withSpec(mapping, spec, { values: { ...spec.values, [word]: verdict } }),
    [],
  ];
  const noVerdict = isLabel
    ? [means("Not labelled", null), means("Cannot judge", "insufficient-evidence")]
    : [means("The judge broke", "error"), means("Abstained", "insufficient-evidence"), means("No verdict", null)];
  const verdicts = [means("Pass", "pass"), means("Fail", "fail")];
  const about = {
    id: `${questionId("word", profile.name)}:${word}`,
    shown: rowsWhere(profile, (cell) => cell === word),
  };
  const score = numberIn(word);
  if (score === undefined || (spec.passAt ?? spec.failAt) === undefined) {
    const leaveOut: Choice = ["Leave the column out", withRole(mapping, profile, "ignored"), []];
    const message = `What does ${quote(word)} mean in ${named(profile)}?`;
    return question(asking, "word", profile, { ...about, message, choices: [...verdicts, ...noVerdict, leaveOut] });
  }
  const { min, max } = profile.range ?? { min: score, max: score };
  const [lowest = min, highest = max] = spec.scale ?? [];
  const widened = withSpec(mapping, spec, { scale: [Math.min(lowest, score), Math.max(highest, score)] });
  const where = spec.scale ? `is outside the scale of ${lowest} to ${highest}` : "is unlike the other scores";
  return question(asking, "word", profile, {
    ...about,
    message: `In ${named(profile)}, ${quote(word)} ${where}. What does it mean?`,
    choices: [...noVerdict, ["It is a real score", widened], ...verdicts],
  });
}

/** Under this many pairs, a judge may well match the labels, or miss them, by luck. */
const FEW = 4;

/** Results that are more often a misread file than the truth. */
export function* resultQuestions(
  asking: Asking,
  profileOf: (spec: LabelColumn) => ColumnProfile | undefined,
): Generator<ImportQuestion> {
  const { mapping } = asking;
  const readAll = (specs: LabelColumn[] = []) =>
    specs.flatMap((spec) => {
      const profile = profileOf(spec);
      // Where a judge and people share a name, the preview does not keep their answers apart.
      if (!profile || profile.source === "both") return [];
      const swap: Choice = [
        `Swap pass and fail in ${named(profile)}`,
        withSpec(mapping, spec, swapped(spec, wordsIn(profile))),
        [],
      ];
      return {
        profile,
        swap,
        property: spec.property ?? mapping.property,
        said: profile.cells.map(wordReader(spec, profile, mapping)),
      };
    });
  const isDecided = (it: unknown) => it === "pass" || it === "fail";
  const labels = readAll(mapping.labels);
  for (const { profile, said } of labels) {
    const [first, ...rest] = said.filter(isDecided);
    if (rest.length + 1 < FEW || rest.some((it) => it !== first) || said.includes("unknown")) continue;
    yield question(asking, "alike", profile, {
      message: `Every label in ${named(profile)} is a ${first}, so no judge can be fully measured. Are these really the labels?`,
      shown: rowsWhere(profile, () => true),
      choices: [["Yes"], ["Leave the column out", withRole(mapping, profile, "ignored")]],
    });
  }
  for (const judge of readAll(mapping.verdicts)) {
    for (const label of labels.filter(({ property }) => property === judge.property)) {
      const paired = rowsWhere(judge.profile, (_, at) => isDecided(judge.said[at]) && isDecided(label.said[at]));
      if (paired.length < FEW) continue;
      const differing = paired.filter((at) => judge.said[at] !== label.said[at]);
      const errorRate = (gold: string) => {
        const isGold = (at: number) => label.said[at] === gold;
        return differing.filter(isGold).length / paired.filter(isGold).length;
      };
      const [own, theirs] = [named(judge.profile), named(label.profile)];
      const id = (kind: ImportQuestion["kind"]) => `${questionId(kind, judge.profile.name)}:${label.profile.name}`;
      if (!differing.length) {
        yield question(asking, "identical", judge.profile, {
          id: id("identical"),
          message: `${own} equals the labels in ${theirs} on all ${paired.length} rows that have both. Did people give those labels on their own?`,
          shown: variedRows(judge.profile),
          choices: [
            ["Yes, they simply agree"],
            [`No, leave ${theirs} out`, withRole(mapping, label.profile, "ignored")],
            [`Yes, and ${own} is a copy: leave it out`, withRole(mapping, judge.profile, "ignored")],
          ],
        });
      } else if (errorRate("fail") + errorRate("pass") > 1) {
        yield question(asking, "inverted", judge.profile, {
          id: id("inverted"),
          message: `${own} does worse than chance: it differs from ${theirs} on ${differing.length} of ${paired.length} rows. Is one of them read the wrong way round?`,
          shown: differing,
          choices: [["No, the judge is that poor"], judge.swap, label.swap],
        });
      }
    }
  }
}
