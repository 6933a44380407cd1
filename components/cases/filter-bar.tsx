"use client";

import { SlidersHorizontal, X } from "lucide-react";
import { useEffect, useRef, useState, type ComponentProps } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/choice";
import { Field, Input, Select, type Option } from "@/components/ui/field";
import { evaluatorOptions } from "@/lib/common/evaluator-name";
import { humanize } from "@/lib/common/format";
import { useCan } from "@/lib/queries/me";
import { goldStateSchema, outcomeSchema } from "@/lib/schemas/ingest";
import type { TaskDetail } from "@/lib/schemas/task";
import {
  FILTER_NAMES,
  labelledProperties,
  machineEvaluators,
  NO_FILTERS,
  type Filters,
  type SetFilters,
} from "../../lib/queries/case-filters";

const worded = (values: readonly string[]) => values.map((value) => ({ value, label: humanize(value) }));
const GOLD = [
  ...worded(goldStateSchema.options),
  { value: "settled", label: "Pass or fail" },
  { value: "any", label: "Labelled" },
  { value: "none", label: "Not labelled" },
];
const VERDICTS = [
  ...worded(outcomeSchema.options),
  { value: "decided", label: "Pass or fail" },
  { value: "undecided", label: "Abstained or error" },
];
const COMMON = ["q", "evaluator", "verdict", "gold", "class", "counted"];
const RARE = FILTER_NAMES.filter((name) => !COMMON.includes(name));
const AGAINST: Partial<Record<string, string>> = {
  better: "where it did better than",
  worse: "where it did worse than",
  same: "where it did as well as",
};
const UNPAIRED = { pairedWith: "", pairedResult: "" };

/** Filters that mean nothing once another is cleared. */
const DEPENDENT: Partial<Record<keyof Filters, Partial<Filters>>> = {
  evaluator: { scoreFrom: "", scoreBelow: "", differsFrom: "" },
  alsoJudgedBy: { alsoVerdict: "" },
  worker: UNPAIRED,
  property: UNPAIRED,
  gold: { handPicked: "" },
};

export function FilterBar({ task, filters, set }: { task: TaskDetail; filters: Filters; set: SetFilters }) {
  const seesGold = useCan()("gold.read");
  const [more, setMore] = useState<boolean>();
  const rareInUse = RARE.filter((name) => filters[name]).length;
  const expanded = more ?? rareInUse > 0;
  const evaluators = evaluatorOptions(machineEvaluators(task).map(({ key }) => key));
  const properties = labelledProperties(task);

  function choice(name: keyof Filters, label: string, options: readonly Option[]) {
    const value = filters[name] ?? "";
    if (!options.length && !value) return null;
    const listed = !value || options.some((it) => (typeof it === "string" ? it : it.value) === value);
    const change = (next: string) => set({ [name]: next, ...(!next && DEPENDENT[name]) });
    return (
      <Field label={label}>
        <Select value={value} options={listed ? options : [...options, value]} onChange={(e) => change(e.target.value)}>
          <option value="">Any</option>
        </Select>
      </Field>
    );
  }
  const day = (name: "from" | "to", label: string) => (
    <Field label={label}>
      <Input type="date" value={filters[name]?.slice(0, 10) ?? ""} onChange={(e) => set({ [name]: e.target.value })} />
    </Field>
  );
  const flag = (name: keyof Filters, label: string) => (
    <Checkbox
      label={label}
      checked={filters[name] === "true"}
      onChange={(e) => set({ [name]: e.target.checked ? "true" : "" })}
    />
  );

  return (
    <div role="search" className="space-y-3">
      <div className="grid grid-cols-2 gap-3 md:grid-cols-4 xl:grid-cols-6">
        <Field label="Search" className="col-span-2 md:col-span-4 xl:col-span-2">
          <TypedFilter placeholder="Id, input, output or reference" value={filters.q} onSettle={(q) => set({ q })} />
        </Field>
        {choice("evaluator", "Evaluator", evaluators)}
        {choice("verdict", "Verdict", VERDICTS)}
        {seesGold && choice("gold", "Gold", GOLD)}
        {choice("class", "Class", task.classes)}
        {expanded && (
          <>
            {choice("worker", "Worker", task.workers)}
            {choice("scope", "Scope", task.declaration.scopes ?? [])}
            {filters.evaluator &&
              choice(
                "differsFrom",
                "Differs from",
                evaluators.filter(({ value }) => value !== filters.evaluator),
              )}
            {choice("alsoJudgedBy", "Also judged by", evaluators.length > 1 ? evaluators : [])}
            {filters.alsoJudgedBy && choice("alsoVerdict", "Which said", VERDICTS)}
            {seesGold && choice("property", "Property", properties.length > 1 ? properties : [])}
            {seesGold && (
              <Field label="Tag">
                <TypedFilter value={filters.tag} onSettle={(tag) => set({ tag })} />
              </Field>
            )}
            {seesGold && (
              <Field label="In the notes">
                <TypedFilter value={filters.note} onSettle={(note) => set({ note })} />
              </Field>
            )}
            {day("from", "From")}
            {day("to", "To")}
            {choice("criterion", "On the criterion", [])}
            {choice("scoreFrom", "Scored at least", [])}
            {choice("scoreBelow", "Scored under", [])}
            {choice("latest", "Among the latest", [])}
          </>
        )}
      </div>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Button size="sm" icon={SlidersHorizontal} aria-expanded={expanded} onClick={() => setMore(!expanded)}>
          More filters{rareInUse > 0 && ` (${rareInUse})`}
        </Button>
        {seesGold && flag("counted", "Only cases that count toward the rates")}
        {seesGold && expanded && flag("untagged", "Only cases with no tag")}
        {filters.unclassed && flag("unclassed", "Only cases with no class")}
        {filters.counted && expanded && flag("allGold", "With older labels")}
        {filters.handPicked && flag("handPicked", "Only hand-picked labels")}
        {filters.pairedWith && (
          <Checkbox
            checked
            label={`Only labelled cases on inputs ${AGAINST[filters.pairedResult ?? ""] ?? "shared with"} ${filters.pairedWith}`}
            onChange={() => set(UNPAIRED)}
          />
        )}
        {filters.overall && flag("overall", "Without samples of this class alone")}
        {Object.values(filters).some(Boolean) && (
          <Button size="sm" variant="ghost" icon={X} onClick={() => set(NO_FILTERS)}>
            Clear filters
          </Button>
        )}
      </div>
    </div>
  );
}

type TypedFilterProps = { value?: string; onSettle: (text: string) => void } & ComponentProps<"input">;

/** Applies what is typed once the typing pauses, and otherwise follows the address. */
function TypedFilter({ value = "", onSettle, ...props }: TypedFilterProps) {
  const [draft, setDraft] = useState<{ text: string; over: string } | null>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  if (draft && draft.over !== value) setDraft(null);

  function type(text: string) {
    setDraft({ text, over: value });
    clearTimeout(timer.current);
    timer.current = setTimeout(() => onSettle(text), 300);
  }
  return <Input type="search" value={draft?.text ?? value} onChange={(e) => type(e.target.value)} {...props} />;
}
