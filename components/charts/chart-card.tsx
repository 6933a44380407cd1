"use client";

import { ChartLine, Download, Table2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Table, type Column } from "@/components/ui/table";
import { NO_DATA } from "@/lib/common/format";
import { downloadCsv } from "./download-csv";
import type { Figure } from "./figures";

export type ChartCardProps<Row> = {
  title: string;
  description?: ReactNode;
  /** Whose figures these are. It starts the CSV's name. */
  subject: string;
  rows: Row[];
  /** The first names the point. */
  figures: Figure<Row>[];
  /** Words to show in place of a chart that would be blank. */
  empty?: ReactNode;
  legend?: ReactNode;
  /** Controls under the chart. */
  footer?: ReactNode;
  children: ReactNode;
};

/** A chart that can be read as a table or saved as a CSV. */
export function ChartCard<Row>({ title, subject, rows, figures, empty, ...parts }: ChartCardProps<Row>) {
  const [asTable, setAsTable] = useState(false);
  return (
    <Card aria-label={title} className="flex flex-col">
      <div className="flex items-start justify-between gap-2">
        <h2 className="min-w-0 pt-0.5 text-base font-semibold tracking-[-0.01em] wrap-anywhere">{title}</h2>
        {!empty && (
          <div className="-mr-2 flex">
            <Button size="sm" variant="ghost" icon={asTable ? ChartLine : Table2} onClick={() => setAsTable(!asTable)}>
              {asTable ? "Chart" : "Table"}
            </Button>
            <Button
              size="sm"
              variant="ghost"
              icon={Download}
              onClick={() => downloadCsv(`${subject} ${title}`, rows, figures)}
            >
              CSV
            </Button>
          </div>
        )}
      </div>
      {empty ? (
        <p className="text-muted mt-1 text-pretty">{empty}</p>
      ) : (
        <>
          <div className="text-muted mb-3 max-w-3xl grow text-pretty">{parts.description}</div>
          {asTable ? (
            <div className="-mx-4 -mb-4 max-h-72 overflow-y-auto sm:-mx-5 sm:-mb-5">
              <Table label={title} rows={rows} rowKey={(_, at) => at} columns={figures.map(toColumn)} />
            </div>
          ) : (
            <>
              {parts.children}
              <div className="text-muted mt-1.5 flex min-h-4.5 flex-wrap gap-x-4 gap-y-1 text-xs">{parts.legend}</div>
              {parts.footer}
            </>
          )}
        </>
      )}
    </Card>
  );
}

const toColumn = <Row,>({ name, text, href }: Figure<Row>, at: number): Column<Row> => ({
  header: name,
  align: at ? "right" : "left",
  className: "whitespace-nowrap",
  cell(row) {
    const address = text(row) !== NO_DATA && href?.(row);
    return address ? (
      <Link className="link" href={address}>
        {text(row)}
      </Link>
    ) : (
      text(row)
    );
  },
});

/** One entry of a legend: a fill, or with `dash` a line. */
export function LegendKey({ color, dash, children }: { color: string; dash?: string; children: ReactNode }) {
  return (
    <span className="inline-flex items-center gap-1.5">
      <svg aria-hidden width={dash === undefined ? 10 : 18} height={10} className="shrink-0">
        {dash === undefined ? (
          <rect width={10} height={10} rx={2} fill={color} />
        ) : (
          <line x2={18} y1={5} y2={5} stroke={color} strokeWidth={2} strokeDasharray={dash} />
        )}
      </svg>
      {children}
    </span>
  );
}

export function PointTip<Row>({ row, figures, children }: { row: Row; figures: Figure<Row>[]; children?: ReactNode }) {
  const [first, ...rest] = figures;
  return (
    <div className="bg-surface shadow-float max-w-64 space-y-0.5 rounded-lg border px-3 py-2 text-xs">
      <p className="font-medium">{first!.text(row)}</p>
      {rest.map(({ name, text }) => (
        <p key={name} className="flex justify-between gap-4">
          <span className="text-muted">{name}</span>
          <span className="whitespace-nowrap tabular-nums">{text(row)}</span>
        </p>
      ))}
      {children}
    </div>
  );
}
