import clsx from "clsx";
import { DIFF_STYLES, diffLines, linesOf } from "./diff-lines";

/** What is read here of remark's syntax tree. */
interface Syntax {
  type: string;
  depth?: number;
  lang?: string | null;
  children?: Syntax[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

type Html =
  { type: "text"; value: string } | { type: "element"; tagName: string; properties: object; children: Html[] };
type Line = { from: number; to: number; block?: Syntax; classes: Set<string>; cells: number[] };

const element = (tagName: string, properties: object, children: Html[]): Html => ({
  type: "element",
  tagName,
  properties,
  children,
});

const INLINE: Record<string, string> = {
  strong: "font-semibold",
  emphasis: "italic",
  delete: "line-through",
  inlineCode: "bg-subtle rounded px-0.5 font-mono text-[0.9em]",
};

/** A case's headings are not the page's, so they are styled and stay out of its outline. */
function lineClass({ type, depth }: Syntax) {
  if (type === "heading") return clsx("font-semibold", depth === 1 && "text-lg");
  if (type === "listItem") return "ps-4 -indent-4";
  return type === "blockquote" ? "border-s-2 ps-3" : "";
}

/** Notes the style of each character and each line. */
function readStyles(tree: Syntax, text: string) {
  const inline = Array.from({ length: text.length }, () => "");
  const lines: Line[] = [];
  const lineAt: number[] = [];
  for (const { length } of linesOf(text)) {
    const from = lineAt.length;
    for (let at = 0; at < length; at++) lineAt.push(lines.length);
    lines.push({ from, to: from + length, classes: new Set(), cells: [] });
  }

  function visit(node: Syntax, inherited: string) {
    const [from, to] = [node.position?.start.offset ?? 0, node.position?.end.offset ?? 0];
    if (from >= to) return;
    // Stars inside a word, as in 2*3*4, are more likely arithmetic than emphasis.
    const inWord = node.type !== "inlineCode" && /[\p{L}\p{N})]/u.test(text[from - 1] ?? "");
    const own = inWord ? undefined : INLINE[node.type];
    const style = clsx(inherited, own);
    if (own) inline.fill(style, from, to);
    if (node.type === "tableCell") lines[lineAt[from]!]?.cells.push(from);
    const [isBlock, ofLine] = [node.type === "code" || node.type === "table", lineClass(node)];
    for (const line of isBlock || ofLine ? lines.slice(lineAt[from], lineAt[to - 1]! + 1) : []) {
      if (isBlock) line.block = node;
      else line.classes.add(ofLine);
    }
    for (const child of node.children ?? []) visit(child, style);
  }
  visit(tree, "");
  return { inline, lines };
}

/**
 * Draws Markdown by styling its source. The syntax tree only says where the styles go: every character comes from
 * the text itself, once and in order, so that `__init__` or a list numbered 1, 1, 5 reads as it was written.
 */
function drawSource(tree: Syntax, text: string): Html[] {
  const { inline, lines } = readStyles(tree, text);
  const source = (from: number, to: number): Html => ({ type: "text", value: text.slice(from, to) });

  function styled(from: number, to: number) {
    const runs: Html[] = [];
    for (let start = from, at = from + 1; at <= to; at++) {
      if (at < to && inline[at] === inline[start]) continue;
      runs.push(inline[start] ? element("span", { className: inline[start] }, [source(start, at)]) : source(start, at));
      start = at;
    }
    return runs;
  }

  function paragraph({ from, to, classes }: Line) {
    const className = text.slice(from, to).trim() ? clsx(...classes) : "leading-2.5";
    return element("div", { dir: "auto", className }, styled(from, to));
  }

  function row({ from, to, cells }: Line, place: number, [head]: Line[]) {
    const starts = [from, ...cells.slice(1)];
    const rule = { colSpan: head!.cells.length, className: "text-muted py-0! text-xs leading-3" };
    const drawn = starts.map((start, at) =>
      element(place ? "td" : "th", cells.length ? { dir: "auto" } : rule, styled(start, starts[at + 1] ?? to)),
    );
    return element("tr", { className: "border-b" }, drawn);
  }

  function block({ type, lang }: Syntax, within: Line[]) {
    if (type === "table") {
      const className = "text-start text-sm wrap-normal **:[td,th]:py-1 **:[td,th]:pe-2 **:[th]:text-start";
      const table = element("table", { className }, [element("tbody", {}, within.map(row))]);
      return element("div", { tabIndex: 0, className: "overflow-x-auto" }, [table]);
    }
    const [from, to] = [within[0]!.from, within.at(-1)!.to];
    const className = "bg-subtle/60 overflow-clip rounded-lg border py-2 font-mono text-xs leading-5";
    if (lang !== "diff" && lang !== "patch")
      return element("div", { dir: "ltr", className: `${className} px-3` }, [source(from, to)]);
    const changes = diffLines(text.slice(from, to)).map(({ text: value, kind }) =>
      element("div", { className: clsx("px-3", kind !== "prose" && DIFF_STYLES[kind]) }, [{ type: "text", value }]),
    );
    return element("div", { dir: "ltr", role: "group", ariaLabel: "Diff", className }, changes);
  }

  const groups: Line[][] = [];
  for (const line of lines) {
    if (line.block && line.block === groups.at(-1)?.[0]!.block) groups.at(-1)!.push(line);
    else groups.push([line]);
  }
  return groups.map((group) => (group[0]!.block ? block(group[0]!.block, group) : paragraph(group[0]!)));
}

/** The remark plugin. `hChildren` is how a plugin hands over HTML of its own making. */
export const styleSource = () => (tree: Syntax, file: { toString(): string }) => ({
  type: "root",
  children: [],
  data: { hChildren: drawSource(tree, file.toString()) },
});
