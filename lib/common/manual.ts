// The manual is Markdown that GitHub shows as it is. A "file" here is a path from the repository's root.

export const CONTENTS = "docs/README.md";
const CHANGELOG = "CHANGELOG.md";

/** Where the server gives out the manual's files. */
export const MANUAL_FILES_ROOT = "/manual-files/";

/** Every picture in the manual has this size, so that a page knows its layout before they load. */
export const PICTURE_SIZE = { width: 1440, height: 800 };

/** Whether the console serves this file. No name that passes can lead out of docs/. */
export const isManualFile = (file: string) => file === CHANGELOG || /^docs(\/[\w-]+)+\.(md|png)$/.test(file);

/** The file behind `/manual/<page>`. */
export const fileOfPage = (page: string) => (page === "changelog" ? CHANGELOG : page ? `docs/${page}.md` : CONTENTS);

/** The file and anchor that a link in the file `from` leads to, or null if it leads to another site. */
export function linkTarget(from: string, href: string) {
  const { protocol, pathname, hash } = new URL(href, `repository://root/${from}`);
  return protocol === "repository:" ? { file: pathname.slice(1), hash } : null;
}

/** Where a link in the file `from` leads in the console, or null for a file that only the repository has. */
export function consoleHref(from: string, href: string): string | null {
  const target = linkTarget(from, href);
  if (!target) return href;
  const { file, hash } = target;
  if (!isManualFile(file)) return null;
  if (file.endsWith(".png")) return MANUAL_FILES_ROOT + file;
  if (file === CONTENTS) return `/manual${hash}`;
  return `/manual/${file === CHANGELOG ? "changelog" : file.slice("docs/".length, -".md".length)}${hash}`;
}

/** The parts of the contents page: each of its headings, with the link that starts each item under it. */
export function readContents(markdown: string) {
  return markdown
    .split(/^## /m)
    .slice(1)
    .map((part) => ({
      title: part.split("\n", 1)[0]!.trim(),
      pages: [...part.matchAll(/^- \[(.+?)\]\((.+?)\)/gm)].map(([, title, href]) => ({ title: title!, href: href! })),
    }));
}
