import { expect, test } from "vitest";
import { GLOSSARY } from "./glossary";

// `npx vitest run lib/common/glossary.test.ts --update` writes the page.
test("the manual's glossary says what the screens say", async () => {
  const terms = Object.values(GLOSSARY).toSorted((a, b) => a.name.localeCompare(b.name, "en"));
  const entries = terms.map(({ name, meaning }) => `**${name}.** ${meaning}`);
  const intro = "In the console, a word with a dotted line under it shows its entry when you click it.";
  await expect(`${["# Glossary", intro, ...entries].join("\n\n")}\n`).toMatchFileSnapshot("../../docs/glossary.md");
});
