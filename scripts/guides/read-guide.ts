/** One thing to do, in the order in which a guide comes to it. */
export type Part =
  /** `shown` is the output under the command, and `source` the two blocks as the guide has them. */
  | { kind: "command"; command: string; shown: string; source: string; figuresVary: boolean }
  | { kind: "step"; name: string }
  | { kind: "picture"; name: string };

const block = (language: string, name: string) => `\`\`\`${language}\\n(?<${name}>(?:(?!\`\`\`).*\\n)*)\`\`\``;

const PARTS = new RegExp(
  [
    `<!-- not run: .+ -->\\n\\n${block("sh", "skipped")}`,
    `(?<varies><!-- figures vary: .+ -->\\n\\n)?(?<source>${block("sh", "command")}(?:\\n\\n${block("text", "shown")})?)`,
    "<!-- step: (?<step>.+) -->",
    "!\\[[^\\]]*\\]\\(\\.\\./pictures/(?<picture>[\\w-]+)\\.png\\)",
    "(?<stray>```(?:sh|bash|shell|console|text).*|<!--.*)",
  ].join("|"),
  "g",
);

/** Refuses what looks checked and would not be, such as output that follows no command. */
export function readGuide(markdown: string): Part[] {
  return [...markdown.matchAll(PARTS)].flatMap((match): Part[] => {
    const { command, shown = "", source, varies, step, picture, stray } = match.groups!;
    if (stray) {
      const line = markdown.slice(0, match.index).split("\n").length;
      throw new Error(`Line ${line}: ${stray} is no sh block, no output straight after one, and no known comment.`);
    }
    if (command) return [{ kind: "command", command, shown, source: source!, figuresVary: Boolean(varies) }];
    if (step) return [{ kind: "step", name: step }];
    return picture ? [{ kind: "picture", name: picture }] : [];
  });
}

export const writeCommand = (command: string, output: string) =>
  `\`\`\`sh\n${command}\`\`\`${output.trim() && `\n\n\`\`\`text\n${output.trimEnd()}\n\`\`\``}`;

/** What differs from run to run: ids, hashes, times and ages. */
const VARYING = [
  /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/g,
  /\b[\da-f]{64}\b/g,
  /\b\d{4}-\d\d-\d\d(T[\d:.]+Z)?/g,
  /under a minute|\b\d+ minutes?\b/g,
];

/** A number, perhaps rounded as in ">99", that is not part of a name such as `v1`. */
const FIGURE = /(?<![\w-])[<>]?\d[\d,.]*/g;

const steady = (output: string) =>
  VARYING.reduce((text, pattern) => text.replace(pattern, "…"), output)
    .replace(/ +/g, " ")
    .replace(/ $/gm, "")
    .trim();

/** With `figuresVary` only the words must match, as where chance picks the cases of a test set. */
export function isSameOutput(shown: string, printed: string, figuresVary = false) {
  const compared = (output: string) => (figuresVary ? steady(output).replace(FIGURE, "0") : steady(output));
  return compared(shown) === compared(printed);
}
