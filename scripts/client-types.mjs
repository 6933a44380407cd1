// Writes the type declarations of `touchstone-console/client` into dist/types.
import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { root } from "./setup.mjs";

const outDir = path.join(root, "dist/types");
const { config } = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
const emitting = {
  noEmit: false,
  incremental: false,
  declaration: true,
  emitDeclarationOnly: true,
  rootDir: root,
  outDir,
};
const program = ts.createProgram([path.join(root, "lib/client/index.ts")], { ...options, ...emitting });

fs.rmSync(outDir, { recursive: true, force: true });
const { emitSkipped, diagnostics } = program.emit(undefined, (file, text) => {
  // A user's compiler knows nothing of our `@/`, and may insist on extensions.
  const portable = text.replace(/(?<=from "|import\(")(@\/|\.)[^"]*/g, (specifier) => {
    const target = specifier.startsWith("@/")
      ? path.join(outDir, specifier.slice(2))
      : path.join(file, "..", specifier);
    const source = path.join(root, path.relative(outDir, target));
    const emitted = fs.existsSync(`${source}.ts`) ? `${target}.js` : `${target}/index.js`;
    return `./${path.relative(path.dirname(file), emitted).replaceAll(path.sep, "/")}`;
  });
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, portable);
});
if (emitSkipped)
  throw new Error(diagnostics.map((it) => ts.flattenDiagnosticMessageText(it.messageText, "\n")).join("\n"));
