import type { ColumnProfile } from "@/lib/schemas/import";
import { looseName } from "../columns";
import { stemOf } from "./column-names";

type Test = (column: ColumnProfile) => unknown;

/** The columns that no guess has used yet. */
export class UnusedColumns {
  constructor(private columns: ColumnProfile[]) {}

  all = (test: Test) => this.columns.filter(test);

  take(column: ColumnProfile | undefined) {
    if (column) this.columns = this.columns.filter(({ name }) => name !== column.name);
    return column?.name;
  }

  takeFirst = (test: Test) => this.take(this.columns.find(test));

  /** Takes the column with the earliest of these names. A nested field goes by its last part, after any top one. */
  takeNamed(names: string[], test: Test = () => true) {
    const find = (nameOf: (name: string) => string) =>
      names.flatMap((wanted) => this.all((it) => looseName(nameOf(it.name)) === wanted && test(it)))[0];
    return this.take(find((name) => name.replaceAll(".", "")) ?? find((name) => name.split(".").at(-1)!));
  }

  /** Takes the column named after another with one of these endings, as gpt4_reason is after gpt4. */
  takeBeside(name: string, endings: string[], test?: Test) {
    const stems = [name, stemOf(name)].map((it) => looseName(it.replaceAll(".", "")));
    const names = stems.flatMap((stem) => endings.flatMap((ending) => [stem + ending, ending + stem]));
    return this.takeNamed(names, test);
  }
}
