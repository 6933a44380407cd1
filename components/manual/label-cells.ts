import type { ExtraProps } from "react-markdown";

export type Element = NonNullable<ExtraProps["node"]>;
type Parent = Pick<Element, "children">;

export const textOf = ({ children }: Parent): string =>
  children
    .map((child) => (child.type === "element" ? textOf(child) : child.type === "text" ? child.value : ""))
    .join("");

export const elementsIn = ({ children }: Parent): Element[] =>
  children.flatMap((child) => (child.type === "element" ? [child, ...elementsIn(child)] : []));

const tagsIn = (parent: Parent, tag: string) => elementsIn(parent).filter(({ tagName }) => tagName === tag);

/** A cell with more characters than this takes a phone's whole width. */
const SHORT_CELL = 10;

/** A rehype plugin that gives each cell its column's name, which a phone shows once it has stacked the rows. */
export const labelCells = () => (tree: Parent) => {
  for (const table of tagsIn(tree, "table")) {
    const names = tagsIn(table, "th").map(textOf);
    tagsIn(table, "td").forEach((cell, at) => {
      cell.properties.dataLabel = names[at % names.length] || undefined;
      if (textOf(cell).length > SHORT_CELL) cell.properties.dataWide = "";
    });
  }
};
