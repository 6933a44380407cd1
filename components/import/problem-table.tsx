import { Card } from "@/components/ui/card";
import { Table } from "@/components/ui/table";
import { formatCount, plural } from "@/lib/common/format";
import type { ImportProblem } from "@/lib/schemas/import";

export const placeOf = ({ row, column }: ImportProblem) =>
  [row !== null && `Row ${formatCount(row)}`, column].filter(Boolean).join(", ");

export function ProblemTable({ problems }: { problems: ImportProblem[] }) {
  return (
    <Card flush title={problems.length < 100 ? plural(problems.length, "problem") : "The first 100 problems"}>
      <Table
        label="Problems"
        rows={problems}
        rowKey={(_, at) => at}
        columns={[
          { header: "Row", align: "right", className: "w-0", cell: ({ row }) => row !== null && formatCount(row) },
          { header: "Column", cell: ({ column }) => column },
          { header: "What is wrong", className: "min-w-64 wrap-anywhere", cell: ({ message }) => message },
        ]}
      />
    </Card>
  );
}
