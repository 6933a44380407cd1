"use client";

import clsx from "clsx";
import { FileUp, FolderOpen, LoaderCircle } from "lucide-react";
import { useState, type DragEvent } from "react";
import { Button } from "@/components/ui/button";
import type { NamedFile } from "@/lib/common/preview-part";
import { chosen, droppedFiles, pickedFiles, type ChosenFiles } from "./choose-files";

interface DropZoneProps {
  onFile: (file: ChosenFiles) => void;
  /** The name of the file that is being read. */
  reading?: string;
}

/** The file input covers the whole zone, so dropping files, clicking and the keyboard are all the browser's own. */
export function DropZone({ onFile, reading }: DropZoneProps) {
  const [over, setOver] = useState(false);
  const [fault, setFault] = useState<string | null>(null);
  const Icon = reading ? LoaderCircle : FileUp;

  function take(files: NamedFile[]) {
    setFault(files.length ? null : "That folder holds no table and no tool's results.");
    if (files.length) onFile(chosen(files));
  }

  function pick(target: HTMLInputElement) {
    take(pickedFiles(target.files));
    // So that the same file, once mended, can be chosen again.
    target.value = "";
  }

  function pickFolder() {
    const input = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
    input.onchange = () => pick(input);
    input.click();
  }

  function drop(event: DragEvent) {
    setOver(false);
    const entries = [...event.dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (!entries.some(({ isDirectory }) => isDirectory)) return;
    event.preventDefault();
    droppedFiles(entries).then(take, () => setFault("That folder could not be read. Choose it with the button."));
  }

  return (
    <div
      className={clsx(
        "outline-accent hover:border-accent relative flex flex-col items-center gap-1 rounded-xl border-2 border-dashed px-6 py-14 text-center transition-colors has-[input:focus-visible]:outline-2",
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
            Drop files or a folder here, or <span className="text-accent">choose files</span>
          </>
        )}
      </p>
      <p className="text-muted max-w-xl">
        A table with one output a row (CSV, TSV, xlsx, Parquet, JSON or JSONL, gzipped or not), or the results of
        promptfoo, Inspect AI, DeepEval, Ragas, Label Studio or Langfuse. Up to 2 GB. You check the columns before
        anything is imported.
      </p>
      <input
        type="file"
        multiple
        aria-label="File to import"
        title=""
        disabled={Boolean(reading)}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={drop}
        onChange={({ target }) => pick(target)}
      />
      {/* While something is dragged, the input beneath takes the drop. */}
      <div className={clsx("relative mt-3", over && "pointer-events-none")}>
        <Button size="sm" icon={FolderOpen} disabled={Boolean(reading)} onClick={pickFolder}>
          Choose a folder
        </Button>
      </div>
      {fault && (
        <p role="alert" className="text-bad mt-2">
          {fault}
        </p>
      )}
    </div>
  );
}
