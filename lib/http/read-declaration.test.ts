import { expect, test } from "vitest";
import { stringify } from "yaml";
import { starterDeclaration } from "@/lib/rules/declarations";
import { declarationReader } from "./read-declaration";

const declaration = { ...starterDeclaration("refunds", "tone"), description: "Refunds up to 50\u00A0€ at the café" };
const yaml = stringify(declaration);
const read = (body) => declarationReader.read({ headers: new Headers(), body: new Blob([body]).stream().values() });

test.each([
  ["a byte-order mark and CRLF", `\uFEFF${yaml.replaceAll("\n", "\r\n")}`],
  ["CR line ends", yaml.replaceAll("\n", "\r")],
  ["a Markdown fence around it", `\n\`\`\`yaml\n${yaml}\`\`\`\n`],
  ["no-break spaces after keys", yaml.replaceAll(": ", ":\u00A0")],
  ["no-break spaces as indentation", yaml.replaceAll(/^[ -]+/gm, (indent) => indent.replaceAll(" ", "\u00A0"))],
])("YAML with %s reads as the clean file does", async (_, text) => {
  expect(await read(text)).toEqual({ declaration });
});

test.each([
  ["", "The declaration is empty."],
  [`\`\`\`\n${yaml.replace("  input", "\tinput")}\`\`\``, "Tabs are not allowed as indentation at line 6"],
  [yaml.replace("version: 1", 'version: "1"'), "/version: Must be a number"],
])("a refusal names its cause and place (%#)", async (text, message) => {
  await expect(read(text)).rejects.toMatchObject({ status: 422, message: expect.stringContaining(message) });
});
