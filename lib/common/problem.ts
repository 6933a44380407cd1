/** A refusal that the caller can act on. It becomes the API's error envelope; anything else thrown is a 500. */
export class Problem extends Error {
  constructor(
    readonly status: 400 | 401 | 403 | 404 | 405 | 409 | 413 | 422 | 429,
    readonly code: string,
    message: string,
    readonly details?: unknown,
    readonly headers?: Record<string, string>,
  ) {
    super(message);
    this.name = "Problem";
  }
}

/** Next loads this module once for each bundle, so `instanceof` would miss a problem thrown by another copy. */
export const isProblem = (error: unknown): error is Problem => error instanceof Error && error.name === "Problem";

export const invalid = (code: string, message: string, details?: unknown) => new Problem(422, code, message, details);
export const forbidden = (message: string) => new Problem(403, "forbidden", message);
export const notFound = (message: string) => new Problem(404, "not_found", message);
export const conflict = (code: string, message: string, details?: unknown) => new Problem(409, code, message, details);
export const tooLarge = (message: string) => new Problem(413, "too_large", message);

/** Someone's text, quoted and cut short, for use in a message. */
export const quote = (text: string) => JSON.stringify(text.length > 80 ? `${text.slice(0, 79)}…` : text);
