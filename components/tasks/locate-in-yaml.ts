import { isNode, LineCounter, parseDocument } from "yaml";

/** Where each JSON Pointer leads in a YAML text. One that leads to nothing, as for a missing field, gives its parent. */
export function locate(yaml: string, pointers: string[]): { offset: number; line: number }[] {
  const lineCounter = new LineCounter();
  const document = parseDocument(yaml, { lineCounter });
  return pointers.map((pointer) => {
    const path = pointer
      .split("/")
      .slice(1)
      .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
    const nearest = path.map((_, index) => document.getIn(path.slice(0, index + 1), true)).findLast(isNode);
    const offset = nearest?.range?.[0] ?? 0;
    return { offset, line: lineCounter.linePos(offset).line };
  });
}
