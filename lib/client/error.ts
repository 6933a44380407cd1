/** A refusal by the console, with the `code` and `details` of its error envelope. */
export class TouchstoneError extends Error {
  override name = "TouchstoneError";

  constructor(
    /** 0 when there was no answer. */
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details?: unknown,
  ) {
    super(message);
  }
}
