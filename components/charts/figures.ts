import { formatCount, formatRate, NO_DATA } from "@/lib/common/format";
import type { Rate } from "@/lib/schemas/common";

/** One thing that a chart knows of each of its points. The tooltip, the table and the CSV are all made from these. */
export type Figure<Row> = {
  name: string;
  text: (row: Row) => string;
  /** Its columns in the CSV, unrounded. Null is an empty cell. */
  cells: (row: Row) => Record<string, string | number | null>;
  /** The cases behind it. */
  href?: (row: Row) => string | undefined;
};

export const numberFigure = <Row>(
  name: string,
  column: string,
  value: (row: Row) => number | null,
  { format = formatCount, href }: { format?: (value: number) => string; href?: Figure<Row>["href"] } = {},
): Figure<Row> => ({
  name,
  href,
  text: (row) => (value(row) === null ? NO_DATA : format(value(row)!)),
  cells: (row) => ({ [column]: value(row) }),
});

export const rateFigure = <Row>(
  name: string,
  column: string,
  rate: (row: Row) => Rate,
  href?: Figure<Row>["href"],
): Figure<Row> => ({
  name,
  href,
  text: (row) => formatRate(rate(row)),
  cells(row) {
    const [lower, upper] = rangeOf(rate(row)) ?? [null, null];
    return { [column]: rate(row).estimate, [`${column}_lower`]: lower, [`${column}_upper`]: upper };
  },
});

/** A rate's interval as a band, or nothing where there is no data. */
export const rangeOf = ({ estimate, lower, upper }: Rate): [number, number] | null =>
  estimate === null ? null : [lower, upper];
