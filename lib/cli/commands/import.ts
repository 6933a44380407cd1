import { Option, type Command } from "commander";
import type { Import, ImportPreview, MappingInput, Touchstone } from "@/lib/client";
import { formatCount, formatPercent, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { quote } from "@/lib/common/problem";
import { describeCounts } from "@/lib/rules/import-counts";
import { openUpload, readMapping } from "../support/read-files";
import { answer, connect, consoleUrl, EXIT, remoteCommand, type RemoteOptions } from "../support/remote";
import { megabytes, print, progress, warn } from "../support/terminal";

type Options = RemoteOptions & Partial<MappingInput> & { mapping?: string; yes?: boolean };

export function importCommand(program: Command): void {
  remoteCommand(program, "import", {
    yes: "imported",
    no: "the file has problems",
    undecided: "the mapping is only a guess or leaves a question open, and nothing was stored",
  })
    .description("import a table, or the results of promptfoo, Inspect, DeepEval, Label Studio or Langfuse")
    .argument("<files...>", "a file, or several files and folders as one import")
    .option("-m, --mapping <file>", "a JSON file that says which column is what; without it, a guess is printed")
    .option("-y, --yes", "import with the guess, unless it leaves a question open")
    .optionsGroup("Settings, which go ahead of the mapping's:")
    .option("--task <name>", "declared if it is missing")
    .option("--property <name>", "what is judged")
    .option("--format <format>", "table, promptfoo, inspect, deepeval, label-studio or langfuse")
    .addOption(new Option("--selection <how>", "how the labelled rows were chosen").choices(["random", "handpicked"]))
    .option("--encoding <name>", "such as windows-1252")
    .addOption(new Option("--date-order <order>").choices(["day-first", "month-first"]))
    .addOption(new Option("--decimal-mark <mark>").choices([".", ","]))
    .option("--sheet <name>", "of a workbook")
    .option("--rows <path>", "to the list of rows in a JSON file")
    .option("--header-row <number>", "the row that names the columns", Number)
    .action(async (paths: string[], options: Options) => {
      const { url, json, mapping: mappingPath, yes, ...settings } = options;
      const [client, { files, name, size }] = [connect(options), await openUpload(paths)];
      const mapping = mappingPath
        ? ({ ...(await readMapping(mappingPath)), ...settings } as MappingInput)
        : await guess(client, files, name, settings, options);
      if (!mapping) return;
      const result = await client.import(files, mapping, {
        onUpload: (sent) => progress(`Uploading: ${megabytes(sent)} of ${megabytes(size)}`),
        onProgress: ({ step, progress: share }) =>
          progress(step === "waiting" ? "Waiting to start…" : `${STEPS[step!]}: ${formatPercent(share)}`),
      });
      const whole = result.status === "done" && !result.problems.length;
      answer(options, result, describe(result, consoleUrl(options)), whole ? "yes" : "no");
    });
}

const STEPS = { checking: "Checking every row", writing: "Storing" };

/** The mapping to import with, or null after printing why there is none. Cases never change, so a guess must be confirmed. */
async function guess(
  client: Touchstone,
  files: File[],
  name: string,
  settings: Partial<MappingInput>,
  options: Options,
) {
  progress("Reading the first rows…");
  const preview = await client.previewImport(files, settings);
  if (!preview.rows && preview.problems.length) {
    const { problems } = preview;
    answer(options, { status: "failed", problems }, [`${name} cannot be read.`, ...problems.map(problemLine)], "no");
    return null;
  }
  const { mapping, questions } = preview;
  // These formats name their own fields, and the preview has seen only their first evaluators.
  if (settings.task && ["promptfoo", "inspect", "deepeval"].includes(preview.format)) {
    return { ...settings, task: settings.task, format: preview.format };
  }
  if (options.yes && !questions.length) return mapping;
  progress();
  print(JSON.stringify(mapping, null, 2).split("\n"));
  const selection = mapping.labels?.length && !mapping.selection ? " Labels need --selection too." : "";
  const next = questions.length
    ? `The guess leaves ${plural(questions.length, "question")} open. Check the mapping against each, mend it and give it as --mapping.`
    : "Add --yes if this guess is right, or mend it and give it as --mapping.";
  warn([`Nothing was stored. ${next}${selection}`, ...questions.flatMap(questionLines)]);
  process.exitCode = EXIT.undecided;
  return null;
}

const questionLines = ({ message, rows }: ImportPreview["questions"][number]) => [
  `- ${message}`,
  ...rows.map(({ input, output, value }) => `    ${quote(input)} → ${quote(output)}: ${quote(value)}`),
];

function describe(result: Import, url: string) {
  const { status, file, task, rows, unchanged, notes, problems } = result;
  const known = unchanged.cases + unchanged.verdicts + unchanged.labels;
  const stored = result.cases + result.verdicts + result.labels ? `It stored ${describeCounts(result)}.` : null;
  if (status === "failed") {
    return [`${file.name} was not imported. ${stored ?? "Nothing was stored."}`, ...problems.map(problemLine)];
  }
  return [
    `Read ${plural(rows, "row")}, and imported ${describeCounts(result)} into ${task}.`,
    ...(known ? [`Already stored: ${describeCounts(unchanged)}.`] : []),
    ...notes.map(({ message, count }) => `Note (${plural(count, "time")}): ${message}`),
    ...(problems.length ? ["These were left out:", ...problems.map(problemLine)] : []),
    `To take it back: touchstone undo ${result.id}`,
    url + taskPath(task),
  ];
}

function problemLine({ row, column, message }: Import["problems"][number]) {
  const place = [row !== null && `row ${formatCount(row)}`, column !== null && `column ${column}`].filter(Boolean);
  return `  ${place.length ? `${place.join(", ")}: ` : ""}${message}`;
}
