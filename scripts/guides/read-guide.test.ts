import { expect, test } from "vitest";
import { isSameOutput, readGuide, writeCommand } from "./read-guide";

test("a guide's commands, steps and pictures come in order, without the commands that it excuses", () => {
  const guide = [
    "<!-- not run: it starts a server -->",
    writeCommand("npm start\n", ""),
    "<!-- step: make a key -->",
    writeCommand("echo a\necho b\n", "a\n\nb\n"),
    "![A page](../pictures/a-page.png)",
    writeCommand("true\n", ""),
  ].join("\n\n");
  expect(readGuide(guide)).toMatchObject([
    { kind: "step", name: "make a key" },
    { kind: "command", command: "echo a\necho b\n", shown: "a\n\nb\n" },
    { kind: "picture", name: "a-page" },
    { kind: "command", command: "true\n", shown: "" },
  ]);
});

test.each(["```text\nmade up\n```", "```bash\nls\n```", "<!-- stpe: vote -->"])("%j would go unchecked", (part) => {
  expect(() => readGuide(`# A guide\n\n${part}`)).toThrow("Line 3");
});

test("outputs may differ in ids, times and padding, and in nothing else", () => {
  const output = (id, time, age, rate) => `${id.repeat(64)} at ${time}  ${age}  ${rate}\n`;
  const shown = output("a", "2026-01-02T03:04:05.678Z", "under a minute", "87%");
  expect(isSameOutput(shown, output("0", "2027-11-12T13:14:15.000Z", "2 minutes    ", "87%"))).toBe(true);
  expect(isSameOutput(shown, shown.replace("87%", "88%"))).toBe(false);
  expect(isSameOutput(shown, shown.replace("under a minute", "3 days"))).toBe(false);
  expect(isSameOutput(shown, `${shown}One more line\n`)).toBe(false);
});

test("where a guide says that figures vary, the words must still match", () => {
  const [{ shown, figuresVary }] = readGuide(
    `<!-- figures vary: by chance -->\n\n${writeCommand("x\n", "v1 meets 9%")}`,
  );
  const same = ["v1 meets >99.5%", "v1 below 9%", "v2 meets 9%"].map((it) => isSameOutput(shown, it, figuresVary));
  expect(same).toEqual([true, false, false]);
});
