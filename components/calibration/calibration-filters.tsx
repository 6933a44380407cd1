"use client";

import { Button } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/field";
import type { CalibrationFilters as Filters } from "@/lib/queries/calibration";
import { useTask } from "@/lib/queries/task";

type Props = { task: string; filters: Filters; onChange: (changes: Filters) => void };

export function CalibrationFilters({ task, filters, onChange }: Props) {
  const classes = [...new Set([...(useTask(task).data?.classes ?? []), filters.class ?? []].flat())];
  const day = (name: "from" | "to", label: string) => (
    <label className="text-muted flex items-center gap-2">
      {label}
      <Input
        type="date"
        className="w-36"
        value={filters[name] ?? ""}
        onChange={({ target }) => onChange({ [name]: target.value })}
      />
    </label>
  );
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 print:hidden">
      {classes.length > 0 && (
        <Select
          aria-label="Class"
          className="w-44"
          value={filters.class ?? ""}
          onChange={({ target }) => onChange({ class: target.value })}
          options={[{ value: "", label: "All classes" }, ...classes]}
        />
      )}
      {day("from", "From")}
      {day("to", "To")}
      {(filters.from ?? filters.to) && (
        <span className="text-muted text-xs">UTC days. Dates change the figures, never the status.</span>
      )}
      {Object.values(filters).some(Boolean) && (
        <Button variant="ghost" size="sm" onClick={() => onChange({ class: "", from: "", to: "" })}>
          Clear
        </Button>
      )}
    </div>
  );
}
