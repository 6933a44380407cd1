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

/** `/tasks/{task}/…` with each part encoded. Pages and the API share this shape. */
export function taskPath(task: string, ...segments: (string | number)[]): string {
  return `/tasks/${[task, ...segments].map(encodeURIComponent).join("/")}`;
}
