import { InBatches } from "./in-batches";
import { Table, type TableProps } from "./table";

/** A table whose rows users can multiply. It draws the first of them, so put those that matter first. */
export function LongTable<Row>({ rows, first = 60, ...table }: TableProps<Row> & { first?: number }) {
  return (
    <InBatches items={rows} size={first} className="m-3 sm:mx-5">
      {(shown) => <Table {...table} rows={shown} />}
    </InBatches>
  );
}
