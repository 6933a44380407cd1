const MB = 1024 * 1024;

/** The stated limits on input. docs/limits.md repeats them. */
export const LIMITS = {
  casesPerRequest: 5_000,
  verdictsPerRequest: 50_000,
  requestBytes: 32 * MB,
  caseBytes: MB,
  declarationBytes: MB,
  jsonDepth: 64,
  /** Parsed, the three bytes of `{},` take twenty times as much memory. */
  jsonContainers: 3_000_000,
  protobufFields: 2_000_000,
  /** Evaluations from telemetry that wait for their spans, for each task. The time is within the shortest retention. */
  waitingVerdicts: 10_000,
  waitingVerdictMs: 12 * 3_600_000,
  /** Sending verdicts declares no further evaluator in a task that has this many. */
  telemetryEvaluators: 50,
  fileBytes: 2048 * MB,
  filesPerImport: 10_000,
  /** A JSON object of columns is held in memory. */
  jsonColumnsBytes: 128 * MB,
  classesPerTask: 1_000,
  idLength: 500,
  nameLength: 200,
  clockSkewMs: 5 * 60_000,
} as const;

/** The code of a 429 that means the server has no room for a body just now. Nothing was done, and a client waits. */
export const SERVER_BUSY = "server_busy";
