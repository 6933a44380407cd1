import { formatList } from "@/lib/common/format";
import { quote } from "@/lib/common/problem";
import type { ColumnProfile, LabelColumn } from "@/lib/schemas/import";
import { FACT_PREFIX, looseName, rootsOf, USUAL_NAMES } from "../columns";
import { hints, keyIn, statedAuthor } from "./column-names";
import { findColumn, holdsPassAndFail, holdsVerdicts, looksLikeJudgement, wordsIn } from "./column-values";
import { accountsFor, withRole, type Role } from "./edit-mapping";
import { named, question, questionId, variedRows, type Asking, type Choice } from "./question";
import { unnamedAnswerTest } from "./unnamed-answers";

const ROLES: Record<Role, string> = {
  judge: "A model or a check: it is a judge",
  label: "People: these are labels",
  reference: "It is the reference answer",
  ignored: "Leave it out",
};

/** Who gave each column that is read as a judgement, and each that looks like one and is not. */
export function* authorQuestions(asking: Asking, settled: string[]) {
  const { columns, mapping } = asking;
  const isExport = columns.some(({ name }) => keyIn(name));
  const isLeftOut = leftOutTest(asking);
  const model = modelAmongPeople(asking);
  const roleOf = (profile: ColumnProfile): Role | undefined => {
    const lists = (specs: LabelColumn[] = []) => specs.some(({ column }) => findColumn(columns, column) === profile);
    if (lists(mapping.labels)) return "label";
    if (lists(mapping.verdicts)) return "judge";
    if (profile.name === mapping.reference && holdsVerdicts(profile) && !isExport) return "reference";
    return isLeftOut(profile) ? "ignored" : undefined;
  };
  const open = columns.flatMap((profile) => {
    const role = profile.name.startsWith(FACT_PREFIX) ? undefined : roleOf(profile);
    const stated = { person: model ? "" : "label", machine: "judge", none: "" }[statedAuthor(profile.name) ?? "none"];
    const isSaid = role !== "ignored" && (profile.source !== "cell" || stated === role || isExport);
    return role && !isSaid && !settled.includes(questionId("who", profile.name)) ? { profile, role } : [];
  });
  for (const { profile, role } of open) {
    const possible = (it: Role) =>
      ({
        judge: profile.source !== "person",
        label: profile.source !== "machine",
        ignored: true,
        reference: role === it || (!mapping.reference && !holdsPassAndFail(profile) && holdsVerdicts(profile)),
      })[it];
    const roles = [...new Set([role, ...(Object.keys(ROLES) as Role[])])].filter(possible);
    const isClass = profile.name === mapping.class;
    const choices = roles.map((it): Choice => [
      isClass && it === "ignored" ? "No one: it is the kind of case" : ROLES[it],
      withRole(mapping, profile, it),
    ]);
    const alike = open.filter((it) => it.role === role).map((it) => it.profile.name);
    if ((role === "judge" || role === "label") && alike.length > 2) {
      const ids = alike.map((name) => questionId("who", name));
      choices.push([`${formatList(alike)} are all ${role === "judge" ? "judges" : "people"}`, {}, ids]);
    }
    const message = messageFor(profile, role, role === "label" ? model : undefined);
    yield question(asking, "who", profile, { message, shown: variedRows(profile), choices });
  }
}

function messageFor(profile: ColumnProfile, role: Role, model: ReturnType<typeof modelAmongPeople>) {
  if (role !== "ignored") {
    const doubt = model
      ? ` ${quote(model.column)} names ${quote(model.word)}. If a model gave some of them, move its rows to another file.`
      : "";
    return `Who gave the answers in ${named(profile)}: people, or a model?${doubt}`;
  }
  return profile.filled
    ? `${named(profile)} looks like a judgement, and would be left out. Who gave it?`
    : `${named(profile)} is empty in the first rows, and would be left out. If later rows fill it, who gave it? Yes, true and 1 would count as a pass.`;
}

/** Whether a column that the mapping does not read as a judgement may well be one. */
function leftOutTest(asking: Asking) {
  const { mapping, complete } = asking;
  const isKnown = accountsFor(mapping);
  const goesWithAnswers = unnamedAnswerTest(asking);
  return (profile: ColumnProfile) => {
    const { name, source, filled } = profile;
    // A class that was guessed from its few words alone may be a judgement in words of its own.
    if (name === mapping.class && !USUAL_NAMES.class.includes(looseName(name))) return goesWithAnswers(profile);
    if (isKnown(name)) return false;
    if (source !== "cell") return looksLikeJudgement(profile);
    if (rootsOf(name).some(isKnown)) return false;
    // The cells of another tool's file are mostly its variables, and yet labels are often kept there.
    if (mapping.format !== "table") return looksLikeJudgement(profile) === "likely";
    if (!filled) return !complete && hints(name, "person", "machine", "gold") && !hints(name, "reason", "aside");
    return looksLikeJudgement(profile) ?? goesWithAnswers(profile);
  };
}

/** A cell that names a model where people are named, as under "annotator", or beside "human" under "label_source". */
function modelAmongPeople({ columns, mapping }: Asking) {
  for (const profile of columns) {
    const { name, meanLength } = profile;
    if (meanLength >= 40 || name === mapping.worker || name.includes("[") || hints(name, "reason")) continue;
    const words = wordsIn(profile);
    const word = words.find((it) => hints(it, "machine"));
    const namesPeople =
      hints(name, "person") ||
      mapping.labels?.some(({ rater }) => rater === name) ||
      words.some((it) => statedAuthor(it) === "person");
    if (word && namesPeople) return { column: name, word };
  }
}
