import { Readable, type PassThrough } from "node:stream";
import { stringify as toYaml } from "yaml";
import { ZipFile } from "yazl";
import { z } from "zod";
import { chunks } from "@/lib/common/collections";
import { asFile, evidenceRecord, operatingRecord } from "@/lib/rules/paa/records";
import { PAYLOAD_URI, payloadSchema, type PaaExportQuery } from "@/lib/schemas/paa";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { selectCases } from "@/lib/server/features/cases/filter-cases";
import { scanCases } from "@/lib/server/features/cases/scan-cases";
import { FORMATS, type Download } from "@/lib/server/platform/downloads/formats";
import { readDecisions } from "./read-decisions";
import { judgementReader, type JudgementReader } from "./read-judgements";

export const ZIP = "application/zip";
const BATCH = 500;

type Source = TaskContext & { reader: JudgementReader };

/** A task in PAA's own terms: one kind of record as JSON Lines, or all of them as an archive. */
export const exportPaa = taskOperation("gold.read", async (context, { kind }: PaaExportQuery): Promise<Download> => {
  const source = { ...context, reader: await judgementReader(context.db, context.task) };
  const name = `${context.task.name}-paa`;
  return kind === "archive"
    ? { name: `${name}.zip`, mediaType: ZIP, chunks: await archive(source) }
    : { name: `${name}-${kind}.jsonl`, mediaType: FORMATS.jsonl.mediaType, chunks: LINES[kind](source) };
});

const lines = (records: (object | null)[]) => records.map((it) => (it ? asFile(it).text : "")).join("");

/** Every case but those that the caller holds for review. */
async function* caseBatches(source: Source) {
  const selection = await selectCases(source, {});
  for await (const { ids } of scanCases(source.db, selection)) {
    yield* chunks(
      ids.filter((id) => !selection.visibility.held.has(id)),
      BATCH,
    );
  }
}

const LINES = {
  async *declarations({ reader }) {
    yield lines([...reader.declarations.values()]);
  },
  async *"evidence-records"(source) {
    for await (const ids of caseBatches(source)) {
      yield lines(
        [...(await source.reader.verdicts(ids)), ...(await source.reader.liveLabels(ids))].map(evidenceRecord),
      );
    }
  },
  async *"operating-records"(source) {
    for await (const ids of caseBatches(source)) yield lines((await source.reader.verdicts(ids)).map(operatingRecord));
    for (let after: string | undefined = ""; after !== undefined;) {
      const page: { recordId: string; body: string | null }[] = await source.db.orm.paaRecord.findMany({
        where: { taskId: source.task.id, kind: "operating", recordId: { gt: after } },
        orderBy: { recordId: "asc" },
        take: BATCH,
      });
      yield page.map(({ body }) => `${body}\n`).join("");
      after = page.at(-1)?.recordId;
    }
  },
  async *"decision-artifacts"(source) {
    for await (const { artifact } of readDecisions(source, source.reader)) yield artifact.text;
  },
  async *"autonomy-events"(source) {
    for await (const { events } of readDecisions(source, source.reader)) yield lines(events);
  },
} satisfies Record<string, (source: Source) => AsyncGenerator<string>>;

/** Each file that an event or an artifact refers to is filed under its hash, as PAA's own examples lay them out. */
async function archive(source: Source) {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const options = { mtime: source.now };
  const files = new Map<string, string>();
  for (const [version, declaration] of source.reader.declarations) {
    files.set(`tasks/${source.task.name}.v${version}.yaml`, toYaml(declaration));
  }
  const payload = {
    $id: PAYLOAD_URI,
    ...z.toJSONSchema(z.looseObject({ payload: payloadSchema }), { target: "draft-7" }),
  };
  files.set("payload-schemas/touchstone.schema.json", JSON.stringify(payload, null, 2));
  for await (const { motion, artifact, evidence, events } of readDecisions(source, source.reader)) {
    files.set(`autonomy-events/motion-${motion}.json`, JSON.stringify(events, null, 2));
    files.set(`decision-artifacts/${artifact.reference.evidence_ref}`, artifact.text);
    for (const { reference, text } of evidence) files.set(`evidence-records/${reference.evidence_ref}`, text);
  }
  for (const [name, text] of files) zip.addBuffer(Buffer.from(text), name, options);
  for (const kind of ["evidence-records", "operating-records"] as const) {
    zip.addReadStreamLazy(`${kind}.jsonl`, options, (use) => {
      const stream = Readable.from(LINES[kind](source), { objectMode: false });
      use(
        null,
        stream.on("error", (error) => output.destroy(error)),
      );
    });
  }
  zip.end();
  return output;
}
