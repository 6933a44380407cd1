"use client";

import clsx from "clsx";
import { FileUp, LoaderCircle } from "lucide-react";
import { useState } from "react";

interface DropZoneProps {
  onFile: (file: File) => void;
  /** The name of the file that is being read. */
  reading?: string;
}

/** The file input covers the whole zone, so dropping, clicking and the keyboard are all the browser's own. */
export function DropZone({ onFile, reading }: DropZoneProps) {
  const [over, setOver] = useState(false);
  const Icon = reading ? LoaderCircle : FileUp;
  return (
    <div
      className={clsx(
        "outline-accent hover:border-accent relative flex flex-col items-center gap-1 rounded-xl border-2 border-dashed px-6 py-14 text-center transition-colors has-focus-visible:outline-2",
        over ? "border-accent bg-accent-soft" : "border-line-strong bg-surface",
      )}
    >
      <span className="bg-accent-soft text-accent mb-2 rounded-full p-3">
        <Icon aria-hidden className={clsx("size-6", reading && "animate-spin")} />
      </span>
      <p role="status" className="text-lg font-medium wrap-anywhere">
        {reading ? (
          `Reading ${reading}…`
        ) : (
          <>
            Drop a file here, or <span className="text-accent">choose one</span>
          </>
        )}
      </p>
      <p className="text-muted max-w-xl">
        A table with one output a row (CSV, TSV, xlsx, JSON or JSONL), or the results of promptfoo, Inspect AI, Label
        Studio or Langfuse. Up to 2 GB. You check the columns before anything is imported.
      </p>
      <input
        type="file"
        aria-label="File to import"
        title=""
        disabled={Boolean(reading)}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) onFile(file);
          // So that the same file, once mended, can be chosen again.
          target.value = "";
        }}
      />
    </div>
  );
}
