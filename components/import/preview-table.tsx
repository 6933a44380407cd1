"use client";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Table, type Column } from "@/components/ui/table";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { formatList } from "@/lib/common/format";
import { FACT_PREFIX, mappedColumns, rootsOf } from "@/lib/importers/columns";
import { findColumn, wordReader } from "@/lib/importers/guess/column-values";
import type { ImportPreview, LabelColumn, Mapping } from "@/lib/schemas/import";
import { FIELD_NAMES } from "./names";

const SHOWN_FIELDS = ["id", "input", "output", "class"] as const;

/** The first rows, as they would be stored. */
export function PreviewTable({ preview, mapping }: { preview: ImportPreview; mapping: Mapping }) {
  const { columns } = preview;

  const fields = SHOWN_FIELDS.flatMap((field): Column<number>[] => {
    const profile = findColumn(columns, mapping[field] ?? FACT_PREFIX + field);
    if (!profile) return [];
    const isText = field === "input" || field === "output";
    const look = isText ? "line-clamp-2 min-w-48 wrap-anywhere" : "text-muted block max-w-32 truncate";
    return [{ header: FIELD_NAMES[field].label, cell: (row) => <span className={look}>{profile.examples[row]}</span> }];
  });

  const judgement = (spec: LabelColumn, header: string, isLabel: boolean): Column<number> => ({
    header,
    cell(row) {
      const profile = findColumn(columns, spec.column);
      const word = profile?.examples[row] ?? "";
      const verdict = wordReader(spec, profile, mapping)(word);
      if (verdict === "unknown") return <Badge className="max-w-40">{word}</Badge>;
      const explained = !isLabel && !word && findColumn(columns, spec.reason)?.examples[row];
      const undecided = isLabel && verdict && verdict !== "pass" && verdict !== "fail";
      return <VerdictBadge verdict={explained ? "abstained" : undecided ? "cannot-judge" : verdict} />;
    },
  });

  const used = mappedColumns(mapping);
  const isUsed = (name: string) =>
    used.some((it) => it === name || rootsOf(it).includes(name) || rootsOf(name).includes(it));
  const left = mapping.format === "table" ? columns.map(({ name }) => name).filter((name) => !isUsed(name)) : [];
  const leftOut = left.length > 8 ? [...left.slice(0, 7), `${left.length - 7} more`] : left;
  const all = [
    ...fields,
    ...(mapping.verdicts ?? []).map((spec) => judgement(spec, spec.version, false)),
    ...(mapping.labels ?? []).map((spec) => judgement(spec, `Label: ${spec.column}`, true)),
  ];
  return (
    <Card
      flush
      title="Preview"
      description={`The first rows as they will be stored. Correct the columns below.${left.length ? ` Left out: ${formatList(leftOut)}.` : ""}`}
    >
      {all.length > 0 && (
        <Table
          label="Preview"
          columns={all}
          rows={[...Array(Math.min(preview.rows, 5)).keys()]}
          rowKey={(row) => row}
        />
      )}
    </Card>
  );
}
