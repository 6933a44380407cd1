"use client";

import type { ComponentProps } from "react";
import { Select } from "@/components/ui/field";
import type { ColumnProfile } from "@/lib/schemas/import";

interface ColumnSelectProps extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  columns: ColumnProfile[];
  value?: string;
  /** The words for choosing no column. */
  none?: string;
  onChange: (column: string | undefined) => void;
}

export function ColumnSelect({ columns, value, none = "None", onChange, ...props }: ColumnSelectProps) {
  // A saved mapping may spell a column otherwise than this file does.
  const names = new Set([...columns.map(({ name }) => name), ...(value ? [value] : [])]);
  return (
    <Select
      {...props}
      value={value ?? ""}
      options={[{ value: "", label: none }, ...names]}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}
