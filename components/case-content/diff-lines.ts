export type DiffLine = { text: string; kind: "prose" | "file" | "hunk" | "added" | "removed" | "context" };

export const DIFF_STYLES: Record<DiffLine["kind"], string> = {
  prose: "py-px font-sans text-base",
  file: "bg-subtle font-semibold",
  hunk: "bg-accent-soft text-accent",
  added: "bg-good-soft text-good",
  removed: "bg-bad-soft text-bad",
  context: "",
};

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const FILE = /^(diff --git |index [\da-f]+\.\.|(new|deleted) file mode |(old|new) mode |rename (from|to) |similarity )/;

/** Each line keeps its line end, so that the lines add up to the text. */
export const linesOf = (text: string) => text.split(/(?<=\n)/);

const bySign = (line: string) => (line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "context");

/** Says what each line of a diff is. Only a line inside a hunk is a change, so a list above or below one is not. */
export function diffLines(diff: string): DiffLine[] {
  const lines = linesOf(diff);
  if (!/^(@@|diff --git )/m.test(diff)) return lines.map((text) => ({ text, kind: bySign(text) }));
  const namesFiles = (at: number) =>
    lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ") && lines[at + 2]?.startsWith("@@");
  let inHunk = false;
  // The lines that the hunk's header still promises, on both sides together.
  let left = 0;

  function kindOf(line: string, at: number): DiffLine["kind"] {
    if (line.startsWith("@@")) {
      const counts = HUNK.exec(line);
      inHunk = true;
      left = counts ? Number(counts[1] ?? 1) + Number(counts[2] ?? 1) : Infinity;
      return "hunk";
    }
    const isFile = FILE.test(line) || namesFiles(at) || namesFiles(at - 1);
    // Models miscount, so a hunk may run past its count, though not into a blank line or a list.
    inHunk &&= !isFile && /^[-+ \\\r\n]/.test(line) && (left > 0 || !/^(\r?\n|[-+] \S)/.test(line));
    if (!inHunk) return isFile ? "file" : "prose";
    const kind = bySign(line);
    if (!line.startsWith("\\")) left -= kind === "context" ? 2 : 1;
    return kind;
  }
  return lines.map((text, at) => ({ text, kind: kindOf(text, at) }));
}
