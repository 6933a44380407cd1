import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { apiUrl } from "@/lib/queries/client";
import type { Suite } from "@/lib/schemas/suite";

/** One word for a POSIX shell, whatever it holds. */
const word = (text: string) => (/^\w[\w./:@-]*$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

export function HowToRun({ task, suite, worker }: { task: string; suite: Suite; worker?: string }) {
  const named = worker ?? "my-worker-v1";
  const trial = { id: "…", worker: named, scenario: suite.scenarios[0]!.id, trial: 1, input: "…", output: "…" };
  return (
    <Card
      title={worker ? "Run it from CI" : "No worker has run this suite yet"}
      description="Your harness runs each scenario and sends every trial as a case. Then ask for the decision: the command exits 0 for pass, 1 for fail and 2 for incomplete."
    >
      <div className="space-y-2">
        <CodeBlock label="A trial">{`POST ${apiUrl("POST /tasks/{task}/cases", { task })}\n${JSON.stringify({ cases: [trial] })}`}</CodeBlock>
        <CodeBlock label="The command">
          {`touchstone release ${task} ${word(suite.name)} --worker ${word(named)} --junit release.xml`}
        </CodeBlock>
      </div>
    </Card>
  );
}
