"use client";

import { Settings2 } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Input, Select, type Option } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { plural } from "@/lib/common/format";
import type { ImportPreview, ImportProblem, Mapping, FileOptions } from "@/lib/schemas/import";
import type { ChosenFiles } from "./choose-files";
import { FORMAT_NAMES, optionsOf } from "./names";
import { placeOf } from "./problem-table";

const ENCODINGS = optionsOf({
  "": "UTF-8",
  "windows-1252": "Western (Windows-1252)",
  "utf-16le": "Unicode text (UTF-16 LE)",
  "utf-16be": "UTF-16 BE",
  "windows-1250": "Central European (Windows-1250)",
  "windows-1251": "Cyrillic (Windows-1251)",
  macintosh: "Mac Roman",
  shift_jis: "Japanese (Shift JIS)",
  gb18030: "Chinese (GB 18030)",
  big5: "Chinese (Big5)",
  "euc-kr": "Korean (EUC-KR)",
});
const HEADER_ROWS = [{ value: "", label: "Find it" }, ...Array.from({ length: 30 }, (_, at) => String(at + 1))];
const DATE_ORDERS = optionsOf({
  "": "Stop if unclear",
  "day-first": "Day first (31/01)",
  "month-first": "Month first (01/31)",
});
const DECIMAL_MARKS = optionsOf({ "": "Stop if unclear", ".": "Point (0.5)", ",": "Comma (0,5)" });

interface FileCardProps {
  file: ChosenFiles;
  fileOptions: FileOptions;
  preview: ImportPreview;
  mapping: Mapping;
  usesSaved: boolean;
  problems: ImportProblem[];
  busy: boolean;
  /** Reads the file again, in another way. */
  onRead: (fileOptions: FileOptions) => void;
  onChange: (changes: Partial<Mapping>) => void;
  onGuess: () => void;
  onUseSaved: () => void;
  onStartOver: () => void;
}

/** The chosen file, how it is read, and what is wrong with it so far. */
export function FileCard(props: FileCardProps) {
  const { file, fileOptions, preview, mapping, usesSaved, problems, busy, onRead, onChange } = props;
  const [toggled, setToggled] = useState<boolean | null>(null);
  const open = toggled ?? (preview.sheets.length > 1 || problems.some(({ word }) => word === undefined));
  const rows = preview.complete ? plural(preview.rows, "row") : `the first ${plural(preview.rows, "row")} read`;

  const setting = (
    label: string,
    value: string | number | undefined,
    options: Option[],
    set: (value?: string) => void,
  ) => (
    <Field label={label}>
      <Select
        value={value ?? ""}
        options={options}
        disabled={busy}
        onChange={({ target }) => set(target.value || undefined)}
      />
    </Field>
  );
  const reread = (name: keyof FileOptions) => (value?: string) =>
    onRead({ ...fileOptions, [name]: name === "headerRow" && value ? Number(value) : value });

  return (
    <Card
      title={<span className="wrap-anywhere">{file.name}</span>}
      description={preview.rows ? `${FORMAT_NAMES[preview.format]}, ${rows}` : "No rows could be read"}
      actions={
        <>
          <Button
            variant="ghost"
            icon={Settings2}
            pending={busy}
            aria-expanded={open}
            onClick={() => setToggled(!open)}
          >
            File settings
          </Button>
          <Button onClick={props.onStartOver}>Choose another file</Button>
        </>
      }
    >
      {(open || preview.saved || problems.length > 0) && (
        <div className="space-y-4">
          {problems.length > 0 && (
            <Notice tone="bad" role="alert" title="This needs mending before the file can be imported">
              <ul className="space-y-0.5">
                {problems.slice(0, 3).map((problem, at) => (
                  <li key={at}>{[placeOf(problem), problem.message].filter(Boolean).join(": ")}</li>
                ))}
              </ul>
            </Notice>
          )}
          {open && (
            <div className="grid gap-4 sm:grid-cols-2 lg:grid-cols-5">
              {setting("Format", preview.format, optionsOf(FORMAT_NAMES), reread("format"))}
              {preview.sheets.length
                ? setting(
                    "Sheet",
                    fileOptions.sheet,
                    [{ value: "", label: "Find it" }, ...preview.sheets],
                    reread("sheet"),
                  )
                : setting("Encoding", fileOptions.encoding, ENCODINGS, reread("encoding"))}
              {preview.format === "table" &&
                setting("Header row", fileOptions.headerRow, HEADER_ROWS, reread("headerRow"))}
              {preview.format === "table" && file.files.some(({ name }) => /\.(nd)?jsonl?(\.gz)?$/i.test(name)) && (
                <Field label="List of rows">
                  <Input
                    defaultValue={fileOptions.rows}
                    placeholder="Find it, or a path"
                    disabled={busy}
                    onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
                    onBlur={({ target }) => {
                      const path = target.value.trim() || undefined;
                      if (path !== fileOptions.rows) reread("rows")(path);
                    }}
                  />
                </Field>
              )}
              {setting("Date order", mapping.dateOrder, DATE_ORDERS, (it) =>
                onChange({ dateOrder: it as Mapping["dateOrder"] }),
              )}
              {setting("Decimal mark", mapping.decimalMark, DECIMAL_MARKS, (it) =>
                onChange({ decimalMark: it as Mapping["decimalMark"] }),
              )}
            </div>
          )}
          {preview.saved && (
            <Notice
              tone="accent"
              action={
                <div className="flex flex-wrap gap-2">
                  {preview.saved.mapping.task !== mapping.task && (
                    <Button
                      size="sm"
                      onClick={() =>
                        onChange({ task: preview.saved!.mapping.task, property: preview.saved!.mapping.property })
                      }
                    >
                      Add to {preview.saved.mapping.task}
                    </Button>
                  )}
                  <Button size="sm" onClick={usesSaved ? props.onGuess : props.onUseSaved}>
                    {usesSaved ? "Guess afresh" : "Fill in as then"}
                  </Button>
                </div>
              }
            >
              {usesSaved ? "Filled in as for" : "This file has the columns of"}{" "}
              <span className="font-medium">{preview.saved.fileName}</span>, imported{" "}
              <Time value={preview.saved.createdAt} />.
            </Notice>
          )}
        </div>
      )}
    </Card>
  );
}
