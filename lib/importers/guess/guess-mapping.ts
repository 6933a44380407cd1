import type { ColumnProfile, ImportFormat, LabelColumn, Mapping, VerdictColumn } from "@/lib/schemas/import";
import { machineTechniqueSchema } from "@/lib/schemas/import";
import { FACT_PREFIX } from "../columns";
import { hints, keyIn, statedAuthor, stemOf, subjectOf, wordsOf } from "./column-names";
import { guessAnswerColumn, holdsPassAndFail, holdsScores, holdsVerdicts, looksLikeJudgement } from "./column-values";
import { guessFields, guessLeftovers } from "./guess-fields";
import { UnusedColumns } from "./unused-columns";

const REASONS = ["reason", "reasoning", "rationale", "explanation", "critique", "justification"];
const NOTES = [...REASONS, "comment", "notes", "note"];
const SCORES = ["score", "prob", "probability", "confidence"];
const TAGS = ["failuremode", "failuremodes", "errortype", "errortypes"];
const RATER = /^(annotator|rater|reviewer|labell?er|annotated by|labell?ed by|reviewed by)( id| name| email)?$/;

type Judged = { verdicts: VerdictColumn[]; labels: LabelColumn[]; ignore?: string[] };

function taskNameFor(fileName: string) {
  const stem = fileName
    .replace(/\.[^.]*(\.gz)?$/, "")
    .normalize("NFKD")
    .toLowerCase();
  const name = stem
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^[^a-z]+/, "")
    .slice(0, 60);
  return name.replace(/_$/, "") || "imported";
}

/** A first mapping for a file, from its columns' names and what they hold. `findQuestions` says what it leaves open. */
export function guessMapping(format: ImportFormat, fileName: string, rows: number, columns: ColumnProfile[]): Mapping {
  const unused = new UnusedColumns(columns.filter(({ name }) => !name.startsWith(FACT_PREFIX)));
  const mapping: Mapping = { task: taskNameFor(fileName), property: "quality", format };
  const fromCells = format === "table" || format === "label-studio";
  const rater = format === "table" ? takeRater(unused) : undefined;
  if (fromCells) Object.assign(mapping, guessFields(unused, rows, Boolean(rater)));
  const exported = unused.all(({ name }) => keyIn(name)).length > 0;
  const judged =
    format !== "table" ? guessFromAnswers(unused) : exported ? guessFromExport(unused) : guessFromCells(unused, rater);
  if (fromCells) guessLeftovers(mapping, unused, rows);
  mapping.property = judged.verdicts[0]?.property ?? judged.labels[0]?.property ?? mapping.property;
  const own = <T extends { property?: string }>({ property, ...rest }: T) =>
    property && property !== mapping.property ? { ...rest, property } : rest;
  return { ...mapping, ...judged, verdicts: judged.verdicts.map(own), labels: judged.labels.map(own) };
}

/** A column such as "annotator" names the person, unless it holds that person's answers and nothing else does. */
function takeRater(unused: UnusedColumns) {
  const answers = unused.all((it) => looksLikeJudgement(it) && statedAuthor(it.name) !== "machine");
  const namesPeople = (it: ColumnProfile) =>
    !holdsVerdicts(it) || (it.range && it.distinct !== 2) || / (id|name)$/.test(wordsOf(it.name));
  return unused.takeFirst(
    (it) => RATER.test(wordsOf(it.name)) && it.filled && namesPeople(it) && answers.some((other) => other !== it),
  );
}

/** A judge that explains itself is a language model, and one that only gives a probability is a classifier. */
function techniqueOf(name: string, explains: boolean, givesProbability: boolean): VerdictColumn["technique"] {
  if (explains || /judge|gpt|claude|gemini|llm/.test(wordsOf(name))) return "llm_judge";
  if (givesProbability) return "classifier";
  return hints(name, "exact") ? "deterministic" : "llm_judge";
}

/** Which of these columns are more likely people's than a judge's. */
function likelyPeople(found: ColumnProfile[], unused: UnusedColumns, rater: string | undefined) {
  const named = found.filter(({ name }) => hints(name, "person") && (!hints(name, "machine") || /^human/i.test(name)));
  if (named.length) return named;
  const others = found.filter(({ name }) => !hints(name, "machine"));
  const hasJudge = others.length < found.length;
  // Phoenix and its like write a judge's answer as label, score and explanation.
  if (!hasJudge && !rater && unused.all(({ name }) => /(^|[._])explanation$/i.test(name)).length) return [];
  const gold = others.filter(({ name }) => hints(name, "gold"));
  if (gold.length || !(hasJudge || rater)) return gold;
  return others.filter((it) => rater || (holdsPassAndFail(it) && !hints(it.name, "judgement", "bad", "exact")));
}

function guessFromCells(unused: UnusedColumns, rater: string | undefined): Judged {
  const hasScore = ({ name }: ColumnProfile) =>
    unused.all((it) => it.name !== name && stemOf(it.name) === name && it.range).length;
  const found = unused.all((it) => looksLikeJudgement(it) === "likely" || (holdsVerdicts(it) && hasScore(it)));
  const people = likelyPeople(found, unused, rater);
  // Beside a final label, the single annotators' would turn every settled disagreement back into a dispute.
  const finals = people.filter(
    ({ name }) => !subjectOf(name) && !hints(name, "onePerson") && !/(\d|\b[a-e])$/.test(wordsOf(name)),
  );
  const final = finals.find(({ name }) => /final/i.test(name)) ?? finals.find((it) => !holdsScores(it)) ?? finals[0];
  people.forEach((it) => unused.take(it));
  const labels = (final ? [final] : people).map((it) => ({
    ...guessAnswerColumn(it),
    reason: unused.takeBeside(it.name, NOTES),
    tags: unused.takeBeside(it.name, ["tags", ...TAGS]) ?? unused.takeNamed(TAGS, ({ filled }) => filled),
    rater: rater ?? unused.takeBeside(it.name, ["users"]),
  }));

  const verdicts: VerdictColumn[] = [];
  // Words go first, so that a score beside them is kept as that judge's and makes no second judge.
  for (const column of found.toSorted((a, b) => Number(holdsScores(a)) - Number(holdsScores(b)))) {
    const { name } = column;
    const isTwin = name === "score" && verdicts.some((it) => it.column === "label" && (it.score = name));
    if (!unused.takeFirst((it) => it === column) || isTwin) continue;
    const reason = unused.takeBeside(name, NOTES);
    const score = holdsScores(column) ? undefined : unused.takeBeside(name, SCORES, (it) => it.range);
    const technique = techniqueOf(
      name,
      Boolean(reason),
      Boolean(score) || (holdsScores(column) && column.range!.max <= 1),
    );
    const version = verdicts.some((it) => it.version === stemOf(name)) ? name : stemOf(name);
    verdicts.push({ ...guessAnswerColumn(column), technique, version, reason, score });
  }
  if (verdicts.length === 1) verdicts[0]!.reason ??= unused.takeNamed(REASONS);
  return { verdicts, labels };
}

function guessFromExport(unused: UnusedColumns): Judged {
  const judged: Judged = { verdicts: [], labels: [] };
  const exactly = (wanted: string) => unused.takeFirst(({ name }) => name === wanted);
  for (const column of unused.all(({ name }) => keyIn(name) && !/ (reason|score|tags)$/.test(name))) {
    const { property, technique, version } = keyIn(column.name)!;
    const [reason, score, tags] = ["reason", "score", "tags"].map((it) => exactly(`${column.name} ${it}`));
    const machine = machineTechniqueSchema.safeParse(technique).data;
    if (machine)
      judged.verdicts.push({ column: unused.take(column)!, property, technique: machine, version, reason, score });
    else if (column.filled && !judged.labels.some((it) => it.property === property)) {
      judged.labels.push({ column: unused.take(column)!, property, reason, tags });
    }
  }
  const gold = judged.labels.length ? undefined : unused.takeNamed(["gold"], (it) => it.filled);
  if (gold) judged.labels.push({ column: gold });
  if (judged.labels.length === 1) judged.labels[0]!.tags ??= exactly("tags");
  const said = unused.all(({ name }) => keyIn(name) || /^(gold|tags$|metadata)/.test(name));
  return { ...judged, ignore: said.map((it) => unused.take(it)!) };
}

function guessFromAnswers(unused: UnusedColumns): Judged {
  const found = unused.all((it) => it.source !== "cell" && (it.technique ?? looksLikeJudgement(it) === "likely"));
  const verdicts = found
    .filter(({ source }) => source !== "person")
    .map((it) => ({ ...guessAnswerColumn(it), technique: it.technique ?? "llm_judge", version: it.name }));
  // Different questions are different properties, so only one is taken for this one.
  const asked = found.filter(({ source }) => source !== "machine");
  const first = asked.find(holdsVerdicts) ?? asked[0];
  return { verdicts, labels: first ? [guessAnswerColumn(first)] : [] };
}
