import { formatList } from "@/lib/common/format";
import { quote } from "@/lib/common/problem";
import type { ColumnProfile, ImportQuestion, LabelColumn, Mapping } from "@/lib/schemas/import";
import { looseName, rootsOf, USUAL_NAMES } from "../columns";
import { authorQuestions } from "./author-questions";
import { hints, keyIn, subjectOf } from "./column-names";
import { findColumn, looksLikeJudgement } from "./column-values";
import { accountsFor, answerColumns } from "./edit-mapping";
import { holdsText } from "./guess-fields";
import { named, question, questionId, rowsWhere, type Asking, type Choice } from "./question";
import { readingQuestions, resultQuestions } from "./reading-questions";

/**
 * What a person must decide before a mapping is safe, in the order in which to ask it. `settled` are the ids of the
 * questions that have an answer. An answer may raise new questions or end others, so this runs again after each.
 */
export function findQuestions(asking: Asking, settled: string[]): ImportQuestion[] {
  const { columns, mapping } = asking;
  const profileOf = ({ column }: LabelColumn) => findColumn(columns, column);
  const all = [
    ...textQuestions(asking),
    ...authorQuestions(asking, settled),
    ...idQuestions(asking),
    ...repeatQuestions(asking),
    ...peopleQuestions(asking),
    ...answerColumns(mapping).flatMap((spec) =>
      profileOf(spec) ? [...readingQuestions(asking, spec, profileOf(spec)!)] : [],
    ),
    ...resultQuestions(asking, profileOf),
    ...propertyQuestions(asking),
  ];
  return all.filter(({ id }) => !settled.includes(id));
}

/** The questions that a mapping answers, when a person wrote or confirmed it. What only the rows can raise stays open. */
export function settledBy(mapping: Partial<Mapping>, columns: ColumnProfile[]) {
  const ids = (name: string | undefined, ...kinds: ImportQuestion["kind"][]) =>
    name ? kinds.map((kind) => questionId(kind, findColumn(columns, name)?.name ?? name)) : [];
  return [
    ...(mapping.output ? ["texts"] : []),
    ...(mapping.id && mapping.output ? ["repeats"] : []),
    ...(mapping.property ? ["property"] : []),
    ...ids(mapping.reference, "who"),
    ...ids(mapping.class, "who"),
    ...answerColumns(mapping).flatMap(({ column }) => ids(column, "who", "people", "failure", "line")),
  ];
}

/** Which columns are the input and the output, unless their names leave no doubt. */
function* textQuestions(asking: Asking) {
  const { columns, mapping } = asking;
  if (mapping.format !== "table") return;
  const [input, output] = [findColumn(columns, mapping.input), findColumn(columns, mapping.output)];
  const isKnown = accountsFor(mapping);
  const isInside = (name: string) => rootsOf(name).some((root) => root === output?.name || root === mapping.evidence);
  const others = columns.filter(
    (it) =>
      it.filled &&
      !isInside(it.name) &&
      (!isKnown(it.name) || it.name === mapping.reference) &&
      !hints(it.name, "reference"),
  );
  const rivals = others.filter((it) => (hints(it.name, "output") && !looksLikeJudgement(it)) || holdsText(it));
  const usual = (field: "input" | "output", { name }: ColumnProfile) =>
    USUAL_NAMES[field].includes(looseName(name.split(".").at(-1)!));
  const instead = (field: "input" | "output") =>
    rivals
      .slice(0, 6)
      .map(({ name }): Choice => [
        `The ${field} is ${quote(name)}`,
        { [field]: name, ...(name === mapping.reference && { reference: mapping[field] }) },
        input && output ? ["texts"] : [],
      ]);
  if (!mapping.input !== !mapping.output || (!mapping.input && !(mapping.id && answerColumns(mapping).length))) {
    const [field, what] = mapping.input ? (["output", "answered"] as const) : (["input", "was asked"] as const);
    const profile = input ?? output ?? columns[0];
    const advice = rivals.length
      ? ""
      : " No column looks like it. Name it yourself, or check the sheet and the header row.";
    const message = `Which column holds the ${field}, that is, what the system ${what}?${advice}`;
    if (profile)
      yield question(asking, "texts", profile, {
        id: `texts:${field}`,
        message,
        shown: [0, 1],
        choices: instead(field),
      });
    return;
  }
  if (!input || !output) return;
  // "answer" is the reference in many data sets, and "summary" may be either.
  const isPlain = hints(output.name, "generated") || /output$/i.test(output.name);
  const doubts = rivals.filter((it) => hints(it.name, "output") || /^(answer|summary)$/i.test(output.name));
  // "input" may be only the passage beside an "instruction", and "prompt" only the system's.
  const isInput =
    usual("input", input) && !rivals.some((it) => usual("input", it) && !rootsOf(it.name).includes(input.name));
  if (isInput && (isPlain || (usual("output", output) && !doubts.length))) return;
  const turned: Choice = ["The other way round", { input: output.name, output: input.name }];
  yield question(asking, "texts", output, {
    id: "texts",
    message: `Is ${named(output)} the output that was judged, and ${named(input)} its input?`,
    shown: [0, 1],
    choices: [
      ["Yes"],
      ...instead("output"),
      ...(isInput ? [] : instead("input")),
      ...(usual("input", input) ? [] : [turned]),
    ],
  });
}

/** An id that repeats, or one that does not although each person has a row. */
function* idQuestions(asking: Asking) {
  const { columns, mapping } = asking;
  const id = findColumn(columns, mapping.id);
  if (!id || !["table", "label-studio"].includes(mapping.format)) return;
  const fromText: Choice = [
    "Make the ids from the text",
    { id: undefined, ignore: [...(mapping.ignore ?? []), id.name] },
  ];
  if (mapping.labels?.some(({ rater }) => rater)) {
    const repeats = (name: string | undefined) => findColumn(columns, name)?.repeated;
    if (id.repeated || !repeats(mapping.input) || !repeats(mapping.output)) return;
    const message = `Each person seems to have a row, and yet no id in ${named(id)} repeats. Is each row a case of its own?`;
    yield question(asking, "id", id, { message, shown: [0, 1], choices: [["Yes"], fromText] });
  } else if (id.repeated) {
    const isKnown = accountsFor(mapping);
    const raters = mapping.labels?.length
      ? columns.filter(
          (it) => !isKnown(it.name) && it.distinct > 1 && it.distinct <= 100 && it.repeated && it.meanLength < 60,
        )
      : [];
    const byRater = raters
      .slice(0, 4)
      .map(({ name }): Choice => [
        `Each person has a row, and ${quote(name)} names them`,
        { labels: mapping.labels!.map((it) => ({ ...it, rater: name })) },
      ]);
    yield question(asking, "id", id, {
      message: `The id ${quote(id.repeated)} is in more than one row of ${named(id)}. Why?`,
      shown: rowsWhere(id, (cell) => cell === id.repeated),
      choices: [["They are the same case: stop if they differ"], ...byRater, fromText],
    });
  }
}

/** The same texts again and again under other ids, or none, as when each person, judge or question has a row. */
function* repeatQuestions(asking: Asking) {
  const { columns, mapping } = asking;
  const [id, input, output] = [mapping.id, mapping.input, mapping.output].map((name) => findColumn(columns, name));
  const isTold = id?.repeated || mapping.worker || mapping.trial || mapping.labels?.some(({ rater }) => rater);
  if (mapping.format !== "table" || isTold || !input || !output || !answerColumns(mapping).length) return;
  if ([input, output].some(({ distinct, filled }) => distinct > 0.8 * filled)) return;
  const isKnown = accountsFor({ ...mapping, class: undefined });
  const texts = input.cells.slice(0, output.cells.length).map((cell, at) => `${cell}\0${output.cells[at]}`);
  const tellsApart = ({ name, distinct, filled, meanLength, cells }: ColumnProfile) =>
    !isKnown(name) &&
    !hints(name, "reason") &&
    meanLength < 60 &&
    distinct <= Math.min(100, filled / 2) &&
    distinct * input.distinct >= input.filled &&
    new Set(texts.map((text, at) => `${text}\0${cells[at]}`)).size === texts.length;
  const keys = columns.filter(tellsApart).slice(0, 4);
  if (!keys[0]) return;
  const byRater = ({ name }: ColumnProfile): Choice => [
    `Each person has a row, and ${quote(name)} names them`,
    {
      id: undefined,
      ignore: [...(mapping.ignore ?? []), ...(id ? [id.name] : [])],
      class: mapping.class === name ? undefined : mapping.class,
      labels: mapping.labels!.map((it) => ({ ...it, rater: name })),
    },
  ];
  const again = texts.findIndex((text, at) => texts.indexOf(text) < at);
  yield question(asking, "id", keys[0], {
    id: "repeats",
    message: `The same input and output come in several rows, which differ in ${named(keys[0])}. Is each row a case of its own? If each judge or question has a row, save the file with a column for each instead.`,
    shown: again === -1 ? [] : [texts.indexOf(texts[again]!), again],
    choices: [["Yes"], ...(mapping.labels?.length ? keys.map(byRater) : [])],
  });
}

/** human_tone and human_accuracy are two questions, where annotator_anna and annotator_ben are two people. */
function* peopleQuestions(asking: Asking) {
  const { columns, mapping } = asking;
  const { labels = [], verdicts = [] } = mapping;
  const shared = labels.filter(({ property }) => !property);
  const subjects = new Set(shared.map(({ column }) => subjectOf(column)));
  const last = findColumn(columns, shared.at(-1)?.column);
  if (subjects.size < 2 || !last) return;
  const apart = <Spec extends LabelColumn>(spec: Spec) => {
    const subject = subjectOf(spec.column);
    return subject && subjects.has(subject) ? { ...spec, property: spec.property ?? subject } : spec;
  };
  yield question(asking, "people", last, {
    message: `Are ${formatList(shared.map(({ column }) => quote(column)))} different people answering the same question?`,
    shown: [],
    choices: [
      ["Yes: where they differ, the case is disputed"],
      ["No, each is about something else", { labels: labels.map(apart), verdicts: verdicts.map(apart) }],
    ],
  });
}

function* propertyQuestions(asking: Asking) {
  const { columns, mapping, properties } = asking;
  const profile = findColumn(columns, answerColumns(mapping).find(({ property }) => !property)?.column);
  if (properties.length < 2 || !profile || keyIn(profile.name)) return;
  yield question(asking, "property", profile, {
    id: "property",
    message: `${mapping.task} measures ${formatList(properties)}. Which is this file about?`,
    shown: [],
    choices: properties.map((property) => [property, { property }]),
  });
}
