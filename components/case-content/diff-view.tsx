import clsx from "clsx";
import { DIFF_STYLES, diffLines } from "./diff-lines";
import { InBatches } from "@/components/ui/in-batches";

export function DiffView({ text }: { text: string }) {
  return (
    <InBatches items={diffLines(text)} size={2_000}>
      {(lines) => (
        <div role="group" aria-label="Diff" className="overflow-clip rounded-lg border font-mono text-xs leading-5">
          {lines.map(({ text: line, kind }, at) => (
            <div
              key={at}
              dir={kind === "prose" ? "auto" : "ltr"}
              className={clsx("min-h-5 px-3 wrap-anywhere whitespace-pre-wrap", DIFF_STYLES[kind])}
            >
              {line}
            </div>
          ))}
        </div>
      )}
    </InBatches>
  );
}
