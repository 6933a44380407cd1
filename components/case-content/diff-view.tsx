import clsx from "clsx";
import { InBatches } from "./in-batches";

function lineStyle(line: string) {
  if (/^(diff --git |index [\da-f]+\.\.|(---|\+\+\+) ("?[ab]\/|\/dev\/null))/.test(line))
    return "bg-subtle font-semibold";
  if (line.startsWith("@@")) return "bg-accent-soft text-accent";
  if (line.startsWith("+")) return "bg-good-soft text-good";
  return line.startsWith("-") && "bg-bad-soft text-bad";
}

export function DiffView({ text }: { text: string }) {
  return (
    <InBatches items={text.replace(/\n$/, "").split(/\r?\n/)} size={2_000}>
      {(lines) => (
        <div role="group" aria-label="Diff" className="overflow-clip rounded-lg border font-mono text-xs leading-5">
          {lines.map((line, at) => (
            <div key={at} className={clsx("min-h-5 px-3 wrap-anywhere whitespace-pre-wrap", lineStyle(line))}>
              {line}
            </div>
          ))}
        </div>
      )}
    </InBatches>
  );
}
