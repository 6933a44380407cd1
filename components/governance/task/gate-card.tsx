import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { Stat, StatRow } from "@/components/ui/stat";
import { Term } from "@/components/ui/term";
import { formatCount } from "@/lib/common/format";
import { apiUrl } from "@/lib/queries/client";
import { useCan } from "@/lib/queries/me";
import type { Governance } from "@/lib/schemas/governance";

export function GateCard({ task, gate: { allow, hold, block, waiting } }: { task: string; gate: Governance["gate"] }) {
  const can = useCan();
  if (allow + hold + block + waiting === 0) {
    return (
      <Card
        title={<Term id="gate">The gate</Term>}
        description="No one has asked it in the last 7 days. Your code asks before each action:"
      >
        <CodeBlock label="The call">{`POST ${apiUrl("POST /tasks/{task}/cases/{id}/gate", { task, id: "CASE_ID" })}`}</CodeBlock>
      </Card>
    );
  }
  return (
    <Card title={<Term id="gate">The gate</Term>} description="Its answers in the last 7 days.">
      <StatRow>
        <Stat label="Allowed" value={formatCount(allow)} />
        <Stat label="Blocked" value={formatCount(block)} />
        <Stat label="Held" value={formatCount(hold)} />
        <Stat
          label="Waiting for a person now"
          value={formatCount(waiting)}
          tone={waiting ? "warn" : undefined}
          href={waiting && can("review.label") ? "/review" : undefined}
        />
      </StatRow>
    </Card>
  );
}
