import { formatList } from "@/lib/common/format";
import { quote } from "@/lib/common/problem";
import type { ColumnProfile, ImportQuestion, LabelColumn, Mapping } from "@/lib/schemas/import";
import { FACT_PREFIX, looseName, rootsOf, USUAL_NAMES } from "../columns";
import { hints, keyIn, statedAuthor, subjectOf } from "./column-names";
import { findColumn, holdsPassAndFail, holdsVerdicts, looksLikeJudgement } from "./column-values";
import { accountsFor, answerColumns, withRole, type Role } from "./edit-mapping";
import { holdsText } from "./guess-fields";
import { named, question, questionId, rowsWhere, variedRows, type Asking, type Choice } from "./question";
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
    ...(mapping.property ? ["property"] : []),
    ...ids(mapping.reference, "who"),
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
  if (usual("input", input) && (isPlain || (usual("output", output) && !doubts.length))) return;
  const turned: Choice = ["The other way round", { input: output.name, output: input.name }];
  yield question(asking, "texts", output, {
    id: "texts",
    message: `Is ${named(output)} the output that was judged, and ${named(input)} its input?`,
    shown: [0, 1],
    choices: [["Yes"], ...instead("output"), ...(usual("input", input) ? [] : [...instead("input"), turned])],
  });
}

const ROLES: Record<Role, string> = {
  judge: "A model or a check: it is a judge",
  label: "People: these are labels",
  reference: "It is the reference answer",
  ignored: "Leave it out",
};

/** Who gave each column that is read as a judgement, and each that looks like one and is not. */
function* authorQuestions(asking: Asking, settled: string[]) {
  const { columns, mapping } = asking;
  const isKnown = accountsFor(mapping);
  const isExport = columns.some(({ name }) => keyIn(name));
  const roleOf = (profile: ColumnProfile): Role | undefined => {
    const lists = (specs: LabelColumn[] = []) => specs.some(({ column }) => findColumn(columns, column) === profile);
    if (lists(mapping.labels)) return "label";
    if (lists(mapping.verdicts)) return "judge";
    if (profile.name === mapping.reference && holdsVerdicts(profile) && !isExport) return "reference";
    // The cells of another tool's file are its variables, and it names its judgements itself.
    const mayBe = profile.source !== "cell" || (mapping.format === "table" && !rootsOf(profile.name).some(isKnown));
    return mayBe && !isKnown(profile.name) && looksLikeJudgement(profile) ? "ignored" : undefined;
  };
  const open = columns.flatMap((profile) => {
    const role = profile.name.startsWith(FACT_PREFIX) ? undefined : roleOf(profile);
    const stated = { person: "label", machine: "judge", none: "" }[statedAuthor(profile.name) ?? "none"];
    const isSaid = role !== "ignored" && (profile.source !== "cell" || stated === role || isExport);
    return role && !isSaid && !settled.includes(questionId("who", profile.name)) ? { profile, role } : [];
  });
  const judges = open.filter(({ role }) => role === "judge").map(({ profile }) => profile);
  for (const { profile, role } of open) {
    const possible = (it: Role) =>
      ({
        judge: profile.source !== "person",
        label: profile.source !== "machine",
        ignored: true,
        reference: role === it || (!mapping.reference && !holdsPassAndFail(profile) && holdsVerdicts(profile)),
      })[it];
    const roles = [...new Set([role, ...(Object.keys(ROLES) as Role[])])].filter(possible);
    const choices = roles.map((it): Choice => [ROLES[it], withRole(mapping, profile, it)]);
    if (role === "judge" && judges.length > 2) {
      const ids = judges.map(({ name }) => questionId("who", name));
      choices.push([`${formatList(judges.map(({ name }) => name))} are all judges`, {}, ids]);
    }
    const message =
      role === "ignored"
        ? `${named(profile)} looks like a judgement, and would be left out. Who gave it?`
        : `Who gave the answers in ${named(profile)}: people, or a model?`;
    yield question(asking, "who", profile, { message, shown: variedRows(profile), choices });
  }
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
