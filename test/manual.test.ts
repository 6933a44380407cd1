import { existsSync, readdirSync, readFileSync } from "node:fs";
import Markdown from "react-markdown";
import rehypeSlug from "rehype-slug";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { elementsIn } from "@/components/manual/label-cells";
import { manualPageFor, SCREENS } from "@/components/manual/screens";
import { answerManualFile } from "@/lib/cli/server/manual-files";
import { consoleHref, CONTENTS, fileOfPage, linkTarget, PICTURE_SIZE, readContents } from "@/lib/common/manual";

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`)
    .sort();

/** A file's links and anchors, as the console and GitHub both make them. */
function read(file) {
  let elements;
  const collect = () => (tree) => void (elements = elementsIn(tree).map(({ properties }) => properties));
  Markdown({ children: readFileSync(file, "utf8"), remarkPlugins: [remarkGfm], rehypePlugins: [rehypeSlug, collect] });
  return {
    links: elements.flatMap(({ href, src }) => href ?? src ?? []),
    anchors: elements.flatMap(({ id }) => id ?? []),
  };
}

const MANUAL = filesIn("docs", ".md");
const OTHERS = ["README.md", "CHANGELOG.md", "examples/README.md", "clients/python/README.md"].filter(existsSync);
const pages = new Map([...MANUAL, ...OTHERS].map((file) => [file, read(file)]));

function isBroken(from, href) {
  const target = linkTarget(from, href);
  if (!target) return false;
  // GitHub would read it from the repository's root, and an editor from the disk's.
  if (href.startsWith("/") || !existsSync(target.file)) return true;
  return target.hash !== "" && !pages.get(target.file)?.anchors.includes(target.hash.slice(1));
}

test("every link and anchor leads somewhere", () => {
  const all = [...pages].flatMap(([file, { links }]) => links.map((href) => [file, href]));
  expect(all.length).toBeGreaterThan(100);
  expect(all.filter(([file, href]) => isBroken(file, href)).map((link) => link.join(": "))).toEqual([]);
  expect(["nowhere.md", "gate.md#nowhere", "#nowhere"].map((href) => isBroken(CONTENTS, href))).toEqual([
    true,
    true,
    true,
  ]);
});

test("the contents list every page once, and the console can show each", () => {
  const listed = readContents(readFileSync(CONTENTS, "utf8")).flatMap(({ pages }) => pages.map(({ href }) => href));
  const shown = listed.map((href) => fileOfPage(consoleHref(CONTENTS, href).slice("/manual/".length)));
  expect([CONTENTS, ...shown].sort()).toEqual(["CHANGELOG.md", ...MANUAL]);
});

test("every picture is used, has the size that the console expects, and is small", () => {
  const used = [...pages].flatMap(([file, { links }]) => links.map((href) => linkTarget(file, href)?.file ?? ""));
  const pictures = filesIn("docs", ".png");
  expect(pictures).toEqual([...new Set(used.filter((file) => file.endsWith(".png")))].sort());
  for (const file of pictures) {
    const png = readFileSync(file);
    expect({ width: png.readUInt32BE(16), height: png.readUInt32BE(20) }, file).toEqual(PICTURE_SIZE);
    expect(png.length, file).toBeLessThan(250_000);
  }
});

test("every screen links to a part of the manual that exists", () => {
  const screens = filesIn("app/(console)", "page.tsx")
    .map((file) => file.slice("app/(console)".length, -"/page.tsx".length).replace(/\[\w+\]/g, "*") || "/")
    .filter((screen) => !screen.startsWith("/manual"));
  expect(Object.keys(SCREENS).sort()).toEqual(screens.sort());
  expect(Object.values(SCREENS).filter((href) => isBroken(CONTENTS, href))).toEqual([]);
  for (const screen of screens) expect(manualPageFor(screen.replaceAll("*", "a%3Ab")), screen).toBe(SCREENS[screen]);
  expect(manualPageFor("/manual/gate")).toBe("README.md");
});

test.each([
  ["docs/guides/a.md", "../gate.md#holds", "/manual/gate#holds"],
  ["docs/guides/a.md", "b.md", "/manual/guides/b"],
  ["docs/guides/a.md", "#next", "/manual/guides/a#next"],
  ["docs/guides/a.md", "../pictures/b.png", "/manual-files/docs/pictures/b.png"],
  ["docs/gate.md", "README.md", "/manual"],
  ["docs/gate.md", "../CHANGELOG.md", "/manual/changelog"],
  ["CHANGELOG.md", "docs/gate.md", "/manual/gate"],
  ["docs/gate.md", "https://example.com/a.md", "https://example.com/a.md"],
  ["docs/gate.md", "../examples", null],
])("in %s, %s leads to %s in the console", (from, href, expected) => {
  expect(consoleHref(from, href)).toBe(expected);
});

test("the server gives out the manual's files, and no others", async () => {
  const answer = (file) => answerManualFile(`/manual-files/${file}`);
  expect(await (await answer(CONTENTS)).text()).toBe(readFileSync(CONTENTS, "utf8"));
  expect((await answer("docs/pictures/judges.png")).headers.get("content-type")).toBe("image/png");
  for (const file of [
    "README.md",
    "package.json",
    "docs/../README.md",
    "docs/%2e%2e/README.md",
    "docs/no.md",
    "docs",
    "",
  ])
    expect((await answer(file)).status, file).toBe(404);
});
