import { taskPath } from "@/lib/common/paths";

const EXAMPLE = { id: "example-1", input: "Do you ship to Iceland?", output: "Yes, in about five days." };

/** JSON's strings are Python's and JavaScript's too. */
const quoted = (text: string) => JSON.stringify(text);
const forShell = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** Programs that send one case to a task. Each reads its key from TOUCHSTONE_API_KEY. */
export function snippetsFor(origin: string, task: string, judge: string) {
  const python = `# pip install ./clients/python, from a checkout of Touchstone
from touchstone_client import Touchstone

touchstone = Touchstone(${quoted(origin)})  # Reads TOUCHSTONE_API_KEY.
touchstone.send_cases(${quoted(task)}, [{
    "id": ${quoted(EXAMPLE.id)},
    "input": ${quoted(EXAMPLE.input)},
    "output": ${quoted(EXAMPLE.output)},
    # "verdicts": [{"evaluator": ${quoted(judge)}, "verdict": "pass"}],
}])`;
  const typescript = `import { Touchstone } from "touchstone-console/client";

const touchstone = new Touchstone({ url: ${quoted(origin)}, apiKey: process.env.TOUCHSTONE_API_KEY! });
await touchstone.sendCases(${quoted(task)}, [{
  id: ${quoted(EXAMPLE.id)},
  input: ${quoted(EXAMPLE.input)},
  output: ${quoted(EXAMPLE.output)},
  // verdicts: [{ evaluator: ${quoted(judge)}, verdict: "pass" }],
}]);`;
  const curl = `curl ${forShell(`${origin}/api/v1${taskPath(task, "cases")}`)} \\
  -H "Authorization: Bearer $TOUCHSTONE_API_KEY" -H "Content-Type: application/json" \\
  -d ${forShell(JSON.stringify({ cases: [EXAMPLE] }))}`;
  return { Python: python, TypeScript: typescript, curl };
}
