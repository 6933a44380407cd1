"use client";

import { useEffect, useRef, type ReactNode } from "react";
import type { MarkedWords } from "@/lib/schemas/marked-words";
import { markAt, startOf } from "./find-words";

const HIGHLIGHT = "at-fault";
const STYLE = `::highlight(${HIGHLIGHT}) { background-color: var(--color-bad-soft); color: var(--color-bad); text-decoration: underline wavy; }`;

/** The pieces of text that are drawn, without the words on buttons. */
function textNodes(output: Element) {
  const walker = document.createTreeWalker(output, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes.filter((node) => !node.parentElement?.closest("button, summary"));
}

const joined = (nodes: Text[]) => nodes.map(({ data }) => data).join("");
const outputIn = (page: Element | null) => page?.querySelector("[data-output]");

/** The text of the output that is shown within an element. */
export function shownOutput(page: Element | null) {
  const output = outputIn(page);
  return output ? joined(textNodes(output)) : "";
}

/** What is selected of that output, if anything. */
export function selectedWords(page: Element | null): MarkedWords | null {
  const [output, selection] = [outputIn(page), getSelection()];
  if (!output || !selection || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const nodes = textNodes(output);
  const lengthUpTo = (container: Node, offset: number) => {
    const before = new Range();
    before.setStart(output, 0);
    before.setEnd(container, offset);
    const within = (node: Text) => (node === container ? offset : before.isPointInRange(node, 0) ? node.length : 0);
    return nodes.reduce((total, node) => total + within(node), 0);
  };
  const from = lengthUpTo(range.startContainer, range.startOffset);
  return markAt(joined(nodes), from, lengthUpTo(range.endContainer, range.endOffset));
}

function rangesOf(output: Element, marks: MarkedWords[]) {
  const nodes = textNodes(output);
  const text = joined(nodes);
  const pointAt = (offset: number): [Node, number] => {
    let at = 0;
    while (offset > nodes[at]!.length) offset -= nodes[at++]!.length;
    return [nodes[at]!, offset];
  };
  return marks.flatMap((mark) => {
    const start = startOf(text, mark);
    if (start === undefined) return [];
    const range = new Range();
    range.setStart(...pointAt(start));
    range.setEnd(...pointAt(start + mark.quote.length));
    return range;
  });
}

/** An output with the words at fault painted over it, so that its own elements stay as they are. */
export function MarkedOutput({ marks, children }: { marks: MarkedWords[]; children: ReactNode }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!marks.length || !CSS.highlights) return;
    const output = element.current!;
    const highlight = CSS.highlights.get(HIGHLIGHT) ?? new Highlight();
    CSS.highlights.set(HIGHLIGHT, highlight);
    let ranges: Range[] = [];
    const clear = () => ranges.forEach((range) => highlight.delete(range));
    function paint() {
      clear();
      ranges = rangesOf(output, marks);
      for (const range of ranges) highlight.add(range);
    }
    paint();
    // A long output is formatted as it comes into view.
    const observer = new MutationObserver(paint);
    observer.observe(output, { childList: true, subtree: true });
    return () => {
      observer.disconnect();
      clear();
    };
  }, [marks]);
  return (
    <div ref={element} data-output>
      <style href={HIGHLIGHT} precedence="default">
        {STYLE}
      </style>
      {children}
    </div>
  );
}
