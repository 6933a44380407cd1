/** The wait that a `Retry-After` header asks for, in seconds or as a date. Undefined if it holds neither, or a past date. */
export function retryAfterMs(header: string | null, now: number): number | undefined {
  if (!header) return;
  // An HTTP date is in GMT, though the oldest of its three forms does not say so.
  const date = header.includes(",") ? header : `${header} GMT`;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(date) - now;
  return ms >= 0 ? ms : undefined;
}
