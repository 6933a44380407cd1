"use client";

import { Button } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/field";
import { humanize } from "@/lib/common/format";
import { useTask } from "@/lib/queries/task";

type Filters = Partial<Record<"class" | "scope" | "worker" | "from" | "to", string>>;
type Props = { task: string; filters: Filters; onChange: (changes: Filters) => void };

/** It offers each filter that `filters` has a key for, and that the task's cases give a choice of. */
export function CalibrationFilters({ task, filters, onChange }: Props) {
  const seen = useTask(task).data;
  const choice = (name: "class" | "scope" | "worker", list: "classes" | "scopes" | "workers") => {
    const values = [...new Set([...(seen?.[list] ?? []), filters[name] ?? []].flat())];
    if (!(name in filters) || !values.length) return null;
    return (
      <Select
        aria-label={humanize(name)}
        className="w-40"
        value={filters[name] ?? ""}
        onChange={({ target }) => onChange({ [name]: target.value })}
        options={[{ value: "", label: `All ${list}` }, ...values]}
      />
    );
  };
  const day = (name: "from" | "to", label: string) => (
    <label className="text-muted flex items-center gap-2">
      {label}
      <Input
        type="date"
        className="w-34"
        value={filters[name] ?? ""}
        onChange={({ target }) => onChange({ [name]: target.value })}
      />
    </label>
  );
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 print:hidden">
      {choice("class", "classes")}
      {choice("scope", "scopes")}
      {choice("worker", "workers")}
      {day("from", "From")}
      {day("to", "To")}
      {(filters.from ?? filters.to) && (
        <span className="text-muted text-xs">UTC days. Dates change the figures, never the status.</span>
      )}
      {Object.values(filters).some(Boolean) && (
        <Button
          variant="ghost"
          size="sm"
          onClick={() => onChange(Object.fromEntries(Object.keys(filters).map((name) => [name, ""])))}
        >
          Clear
        </Button>
      )}
    </div>
  );
}
