export type Query = Record<string, string | number | boolean | readonly string[] | null | undefined>;

/** Adds the parameters that have a value. */
export function withQuery(path: string, query: Query = {}): string {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value].flat()) if (item != null && item !== "") params.append(name, String(item));
  }
  const search = params.toString();
  return search ? `${path}${path.includes("?") ? "&" : "?"}${search}` : path;
}

/** A name as part of a path. Every client resolves `.` and `..`, even when percent-encoded, so those gain a `~`. */
export const encodeSegment = (name: string | number) => encodeURIComponent(name).replace(/^~*\.\.?$/, "~$&");
export const decodeSegment = (segment: string) => decodeURIComponent(segment).replace(/^~(~*\.\.?)$/, "$1");

/** `/tasks/{task}/…` with each part encoded. Pages and the API share this shape. */
export function taskPath(task: string, ...segments: (string | number)[]): string {
  return `/tasks/${[task, ...segments].map(encodeSegment).join("/")}`;
}
