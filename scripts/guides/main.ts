// Follows each guide against a real server: runs its commands, compares their output with what it shows, and takes its pictures.
import { readFile, writeFile } from "node:fs/promises";
import { Command } from "commander";
import { createPatch } from "diff";
import { CONTENTS, readContents } from "@/lib/common/manual";
import { signIn } from "@/test/http";
import { envFor, startServer } from "@/test/server";
import { openCamera } from "./pictures";
import { isSameOutput, readGuide, writeCommand } from "./read-guide";
import { startStandIn } from "./stand-in";
import { stepsFor } from "./steps";
import { openTerminal } from "./terminal";

const { update, databaseUrl } = new Command("npm run guides --")
  .option("--update", "write the real output into the guides, and the pictures into docs/pictures")
  .option("--database-url <url>", "an empty PostgreSQL database, in place of the embedded one")
  .parse()
  .opts<{ update?: boolean; databaseUrl?: string }>();

/** In the order of the contents, since each guide goes on from the one before. */
const guides = readContents(await readFile(CONTENTS, "utf8"))
  .flatMap(({ pages }) => pages.map(({ href }) => `docs/${href}`))
  .filter((file) => file.startsWith("docs/guides/"));

const cleanUps: (() => Promise<unknown>)[] = [];
try {
  const server = await startServer(databaseUrl ? envFor({ url: databaseUrl }) : {});
  cleanUps.push(server.stop);
  const admin = await signIn(server.url);
  const terminal = await openTerminal(
    server.url,
    envFor(databaseUrl ? { url: databaseUrl } : { dataDir: server.dataDir }),
  );
  cleanUps.push(terminal.close);
  const model = await startStandIn();
  cleanUps.push(model.close);
  const camera = await openCamera(admin, update ? "docs/pictures" : "test-results/pictures");
  cleanUps.push(camera.close);
  const steps = stepsFor({ admin, terminal, modelUrl: model.url });

  for (const file of guides) {
    let markdown = await readFile(file, "utf8");
    const parts = readGuide(markdown);
    console.log(`${file} (at ${Math.round(process.uptime())} s)`);
    for (const part of parts) {
      if (part.kind === "picture") await camera.take(part.name);
      else if (part.kind === "step") await steps.take(part.name);
      else {
        const printed = await terminal.run(part.command);
        if (isSameOutput(part.shown, printed, part.figuresVary)) continue;
        console.log(`$ ${part.command}${createPatch(file, part.shown, printed, "shown", "printed")}`);
        if (!update) process.exitCode = 1;
        else
          await writeFile(file, (markdown = markdown.replace(part.source, () => writeCommand(part.command, printed))));
      }
    }
  }
  const outcome = process.exitCode
    ? "Some output differs. If the new output is right, run `npm run guides -- --update`, and reread the text around it."
    : `Followed ${guides.length} guides in ${Math.round(process.uptime())} s.`;
  console.log(outcome);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
