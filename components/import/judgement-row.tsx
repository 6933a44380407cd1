"use client";

import { ArrowLeftRight, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/field";
import { groupBy } from "@/lib/common/collections";
import { formatCount } from "@/lib/common/format";
import { findColumn, wordReader } from "@/lib/importers/guess/column-values";
import { swapped } from "@/lib/importers/words";
import type { ColumnProfile, LabelColumn, Mapping } from "@/lib/schemas/import";
import type { VerdictValue } from "@/lib/schemas/ingest";
import { ColumnSelect } from "./column-select";
import { optionsOf } from "./names";
import type { SectionProps } from "./section";

const MEANINGS = {
  judge: { pass: "Pass", fail: "Fail", "insufficient-evidence": "Abstained", error: "Error", none: "No verdict" },
  label: { pass: "Pass", fail: "Fail", "insufficient-evidence": "Cannot judge", none: "No label" },
};

interface JudgementRowProps extends Omit<SectionProps, "onChange"> {
  kind: keyof typeof MEANINGS;
  spec: LabelColumn;
  onEdit: (changes: Partial<LabelColumn>) => void;
  onRemove: () => void;
  /** The fields that only this kind of column has. */
  children?: ReactNode;
  footer?: ReactNode;
}

/** One column of verdicts or labels: how it reads, its reasons, and what its own words mean. */
export function JudgementRow({
  kind,
  spec,
  columns,
  rows,
  mapping,
  problems,
  onEdit,
  onRemove,
  children,
  footer,
}: JudgementRowProps) {
  const profile = findColumn(columns, spec.column);
  const empty = profile?.source === "cell" && profile.filled ? rows - profile.filled : 0;
  // An emptied box must stay the box that it was, until a number is typed again.
  const [lowIsGood, setLowIsGood] = useState(false);
  const line = spec.failAt !== undefined || (lowIsGood && spec.passAt === undefined) ? "failAt" : "passAt";
  const candidates = new Set([
    ...Object.keys(spec.values ?? {}),
    ...(profile?.words.map(({ word }) => word) ?? []),
    ...problems.flatMap(({ column, word }) => (column === spec.column && word ? word : [])),
  ]);
  const read = wordReader(spec, profile, mapping);
  const needsMeaning = (word: string) => read(word) === "unknown";
  const ownWords = [...candidates].filter((word) => Object.hasOwn(spec.values ?? {}, word) || needsMeaning(word));
  const setMeaning = (word: string, meaning: string) =>
    onEdit({ values: { ...spec.values, [word]: meaning === "none" ? null : (meaning as VerdictValue) } });

  return (
    <div role="group" aria-label={spec.column} className="space-y-3 px-4 py-3.5 sm:px-5">
      <div className="relative grid gap-x-4 gap-y-3 sm:grid-cols-2 lg:grid-cols-5 lg:pr-18">
        <div className="min-w-0 self-end pr-20 sm:col-span-2 lg:col-span-1 lg:pr-0">
          <p className="font-semibold wrap-anywhere">{spec.column}</p>
          <p className="text-muted text-xs tabular-nums">
            {profile && summary(kind, spec, profile, mapping)}
            {empty > 0 && `, ${formatCount(empty)} empty`}
          </p>
        </div>
        {children}
        <Field label="Reasons">
          <ColumnSelect
            columns={columns}
            none={profile?.source === "cell" ? "None" : "As in the file"}
            value={spec.reason}
            onChange={(reason) => onEdit({ reason })}
          />
        </Field>
        {(spec[line] !== undefined || profile?.range) && (
          <Field label={line === "passAt" ? "Passes at or above" : "Fails at or above"}>
            <Input
              type="number"
              step="any"
              value={spec[line] ?? ""}
              onChange={({ target }) => {
                if (line === "failAt") setLowIsGood(true);
                onEdit({ [line]: target.value === "" ? undefined : Number(target.value) });
              }}
            />
          </Field>
        )}
        {spec[line] !== undefined && <Scale scale={spec.scale} onChange={(scale) => onEdit({ scale })} />}
        <div className="absolute top-0 right-0 flex lg:top-auto lg:bottom-0">
          <Button
            variant="ghost"
            icon={ArrowLeftRight}
            aria-label={`Swap pass and fail in ${spec.column}`}
            title="Swap pass and fail, for a column in which yes or a high score is bad"
            onClick={() => onEdit(swapped(spec, profile?.words.map(({ word }) => word) ?? []))}
          />
          <Button
            variant="ghost"
            icon={X}
            aria-label={`Leave out ${spec.column}`}
            title="Leave out"
            onClick={onRemove}
          />
        </div>
      </div>
      {ownWords.length > 0 && (
        <div className="bg-subtle/60 grid gap-3 rounded-lg border p-3 sm:grid-cols-2 lg:grid-cols-4">
          {ownWords.slice(0, 24).map((word) => (
            <Field key={word} label={<span className="wrap-anywhere">“{word}” means</span>}>
              <Select
                required
                value={Object.hasOwn(spec.values ?? {}, word) ? (spec.values![word] ?? "none") : ""}
                options={optionsOf(MEANINGS[kind])}
                onChange={({ target }) => setMeaning(word, target.value)}
              >
                <option value="" disabled>
                  Choose…
                </option>
              </Select>
            </Field>
          ))}
        </div>
      )}
      {footer}
    </div>
  );
}

/** The two ends of a scale. One that is half typed is no scale yet. */
function Scale({ scale, onChange }: { scale?: number[]; onChange: (scale?: number[]) => void }) {
  const [typed, setTyped] = useState(["", ""]);
  const ends = scale
    ? scale.map((end, at) => (typed[at] && Number(typed[at]) === end ? typed[at] : String(end)))
    : typed;
  return (
    <div className="grid grid-cols-2 gap-2">
      {["Lowest score", "Highest score"].map((label, at) => (
        <Field key={label} label={label}>
          <Input
            type="number"
            step="any"
            value={ends[at]}
            onChange={({ target }) => {
              const next = ends.with(at, target.value);
              setTyped(next);
              onChange(next.includes("") ? undefined : next.map(Number));
            }}
          />
        </Field>
      ))}
    </div>
  );
}

/** "816 pass, 674 fail", or the range of a column that holds too many values to count by. */
function summary(kind: keyof typeof MEANINGS, spec: LabelColumn, profile: ColumnProfile, mapping: Mapping) {
  const { words, distinct, range, filled } = profile;
  if (!filled) return "Empty in the rows read";
  if (distinct > words.length) {
    return range ? `Scores from ${range.min} to ${range.max}` : `${formatCount(distinct)} different values`;
  }
  const read = wordReader(spec, profile, mapping);
  const groups = groupBy(words, ({ word }) => read(word) ?? "none");
  return Object.entries({ ...MEANINGS[kind], unknown: "Not understood yet" })
    .flatMap(([meaning, name]) => {
      const count = groups.get(meaning as VerdictValue)?.reduce((sum, it) => sum + it.count, 0);
      return count ? `${formatCount(count)} ${name.toLowerCase()}` : [];
    })
    .join(", ");
}
