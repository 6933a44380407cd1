import { parseJson, stringifyJson } from "@/lib/common/json";
import { LIMITS } from "@/lib/common/limits";
import { taskPath, type Query } from "@/lib/common/paths";
import { previewPart, type NamedFile } from "@/lib/common/preview-part";
import { inBatches, type Items } from "./batches";
import { TouchstoneError } from "./error";
import { pause } from "./retry";
import { send, type Call, type ClientOptions } from "./transport";
import type * as T from "./types";

export { TouchstoneError, type ClientOptions };
export type * from "./types";

const LONGEST_GATE_WAIT = 30;
const IMPORT_POLL_MS = 250;

const casePath = (task: string, id: T.CaseId) => taskPath(task, "cases", String(id));
const named = (file: Blob | Blob[], name?: string): NamedFile[] =>
  [file].flat().map((content, at, all) => ({
    name:
      (all.length > 1 ? undefined : name) ?? (content as Partial<File>).name ?? (at ? `upload ${at + 1}` : "upload"),
    content,
  }));

/** Calls a console with an API key. A refusal is thrown as a TouchstoneError. */
export class Touchstone {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** Reads any path under /api/v1. An integer too long for a number comes as a bigint. */
  get<Answer>(path: string, query?: Query) {
    return this.#call<Answer>("GET", path, { query });
  }

  /** Sends any number of cases, in batches. Each batch is all or nothing, and sending a case again changes nothing. */
  sendCases(task: string, cases: Items<T.CaseInput>) {
    return this.#sendAll(task, "cases", cases);
  }

  sendVerdicts(task: string, verdicts: Items<T.VerdictInput>) {
    return this.#sendAll(task, "verdicts", verdicts);
  }

  getCase(task: string, id: T.CaseId) {
    return this.get<T.CaseDetail>(casePath(task, id));
  }

  /** Every case that passes the filter, newest first. */
  async *cases(task: string, filter: T.CaseFilter = {}) {
    let cursor: string | null = null;
    do {
      const query: Query = { ...filter, cursor, limit: 500 };
      const page = await this.get<{ cases: T.CaseSummary[]; nextCursor: string | null }>(
        taskPath(task, "cases"),
        query,
      );
      yield* page.cases;
      cursor = page.nextCursor;
    } while (cursor);
  }

  /** Asks whether a case's effect may go ahead, waiting up to `wait` seconds for a person to decide a hold. */
  gate(task: string, id: T.CaseId, { wait = 0 } = {}) {
    return this.#askGate(task, id, wait);
  }

  /** Sends one case and asks the gate about it, in one request. */
  sendAndGate(task: string, sent: T.CaseInput, { wait = 0 } = {}) {
    return this.#askGate(task, sent.id, wait, stringifyJson({ case: sent }));
  }

  calibration(task: string, filter: Pick<T.CaseFilter, "class" | "from" | "to"> = {}) {
    return this.get<T.CalibrationReport>(taskPath(task, "calibration"), filter);
  }

  release(task: string, suite: string, query: { worker: string; against?: string }) {
    return this.get<T.ReleaseReport>(taskPath(task, "suites", suite, "result"), query);
  }

  /** The bytes of a file with one row a case, as they are made. */
  async export(task: string, format: T.ExportFormat, filter: T.CaseFilter & { bom?: boolean } = {}) {
    return (await send(this.#options, "GET", taskPath(task, "export"), { query: { ...filter, format } })).body!;
  }

  /** Uploads a file, or several as one, and follows the import to the end. One that failed is returned too, with its `problems`. */
  async import(
    file: Blob | Blob[],
    mapping: T.MappingInput,
    { name, onUpload, onProgress }: UploadOptions & { onProgress?: (state: T.Import) => void } = {},
  ) {
    const { id } = await this.#upload<{ id: string }>("/imports", named(file, name), mapping, onUpload);
    for (;;) {
      const state = await this.get<T.Import>(`/imports/${id}`);
      if (state.status !== "running") return state;
      onProgress?.(state);
      await pause(IMPORT_POLL_MS, this.#options.signal);
    }
  }

  /** What undoing an import would do. Nothing changes. */
  previewUndo(id: string) {
    return this.get<T.MendingPreview>(`/imports/${encodeURIComponent(id)}/undo`);
  }

  /** Undoes an import, and follows that to its end. */
  async undoImport(id: string, request: { reason: string; discardWork?: boolean }) {
    const path = `/imports/${encodeURIComponent(id)}`;
    const body = () => ({ type: "application/json", content: stringifyJson(request) });
    // A repeat of the request, after its answer was lost, finds the undo begun.
    await this.#call("POST", `${path}/undo`, { body }).catch((error: unknown) => {
      if (!(error instanceof TouchstoneError && error.code === "already_undone")) throw error;
    });
    for (;;) {
      const state = await this.get<T.Import>(path);
      if (state.status === "undone") return state;
      await pause(IMPORT_POLL_MS, this.#options.signal);
    }
  }

  /** Reads a file's first rows and guesses the rest of its mapping, with the questions that leaves open. Nothing is stored. */
  async previewImport(
    file: Blob | Blob[],
    given: Partial<T.MappingInput> = {},
    { name, onUpload }: UploadOptions = {},
  ) {
    const { files, partial } = await previewPart(named(file, name));
    return this.#upload<T.ImportPreview>("/imports/preview", files, { ...given, partial }, onUpload);
  }

  async #call<Answer>(method: string, path: string, call: Call) {
    const response = await send(this.#options, method, path, call);
    if (!response.headers.get("content-type")?.includes("json")) {
      throw new TouchstoneError(response.status, "unexpected", `${response.url} did not answer as Touchstone does.`);
    }
    return parseJson(await response.text(), Infinity) as Answer;
  }

  /** A long wait is made of several requests. Only the first carries the case, if there is one to send. */
  async #askGate(task: string, id: T.CaseId, wait: number, content?: string) {
    const deadline = Date.now() + wait * 1000;
    let [path, body] = content
      ? [taskPath(task, "gate"), () => ({ type: "application/json", content })]
      : [`${casePath(task, id)}/gate`];
    for (;;) {
      const left = Math.max(0, deadline - Date.now()) / 1000;
      const query = { wait: Math.min(left, LONGEST_GATE_WAIT) };
      const answer = await this.#call<T.GateAnswer>("POST", path, { query, body });
      if (answer.expiresAt === null || left <= LONGEST_GATE_WAIT) return answer;
      [path, body] = [`${casePath(task, id)}/gate`, undefined];
    }
  }

  async #sendAll(task: string, field: string, items: Items<unknown>): Promise<T.Written> {
    const total = { created: 0, unchanged: 0 };
    for await (const { start, json } of inBatches(field, items)) {
      const body = () => ({ type: "application/json", content: json });
      const written = await this.#call<T.Written>("POST", taskPath(task, field), { body }).catch((error) => {
        if (start > 0 && error instanceof TouchstoneError) {
          error.message += ` The first ${start} ${field} are stored, and places are counted from there.`;
        }
        throw error;
      });
      total.created += written.created;
      total.unchanged += written.unchanged;
    }
    return total;
  }

  async #upload<Answer>(path: string, files: NamedFile[], mapping: object, onUpload: UploadOptions["onUpload"]) {
    const size = files.reduce((sum, { content }) => sum + content.size, 0);
    if (size > LIMITS.fileBytes) {
      throw new TouchstoneError(413, "too_large", `A file may hold ${LIMITS.fileBytes / 2 ** 30} GB. Split it.`);
    }
    const form = new FormData();
    form.set("mapping", stringifyJson(mapping));
    for (const { name, content } of files) form.append("file", content, name);
    function body() {
      const encoded = new Response(form);
      let sent = 0;
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller) {
          onUpload?.(Math.min((sent += chunk.length), size));
          controller.enqueue(chunk);
        },
      });
      return { type: encoded.headers.get("content-type")!, content: encoded.body!.pipeThrough(counter) };
    }
    // A preview stores nothing, and an import that is sent again must not become a second one.
    const idempotencyKey = path === "/imports" ? crypto.randomUUID() : undefined;
    return this.#call<Answer>("POST", path, { body, idempotencyKey });
  }
}

export interface UploadOptions {
  /** The file's name, if it is a bare Blob. */
  name?: string;
  onUpload?: (bytesSent: number) => void;
}
