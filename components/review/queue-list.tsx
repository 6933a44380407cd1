import { Clock, ListChecks } from "lucide-react";
import { Badge, SimulatedBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { InBatches } from "@/components/ui/in-batches";
import { Term } from "@/components/ui/term";
import { formatCount, plural } from "@/lib/common/format";
import { withQuery } from "@/lib/common/paths";
import type { Queue } from "@/lib/schemas/review";
import { Leftovers } from "./leftovers";

export function QueueList({ queues }: { queues: Queue[] }) {
  return (
    <Card title="Your queues" flush>
      {!queues.length && (
        <EmptyState icon={ListChecks} title="No case is waiting for a label">
          Cases come here when an owner draws a <Term id="sample">sample</Term>, or when the <Term id="gate">gate</Term>{" "}
          holds one for a person.
        </EmptyState>
      )}
      <InBatches items={queues} size={30} className="m-3 sm:mx-5">
        {(shown) => (
          <ul className="divide-y">
            {shown.map((queue) => (
              <li key={queue.task} className="flex items-center gap-4 px-4 py-3 sm:px-5">
                <div className="min-w-0 flex-1 space-y-0.5">
                  <p className="flex flex-wrap items-center gap-2 font-medium wrap-anywhere">
                    {queue.task}
                    {queue.simulated && <SimulatedBadge />}
                    {queue.urgent > 0 && (
                      <Badge tone="warn" icon={Clock}>
                        {formatCount(queue.urgent)} urgent
                      </Badge>
                    )}
                  </p>
                  {queue.description && <p className="text-muted line-clamp-2">{queue.description}</p>}
                  <Leftovers queues={[queue]} task={queue.task} />
                </div>
                {queue.available > 0 && (
                  <ButtonLink href={withQuery("/review/label", { task: queue.task })}>
                    Label {plural(queue.available, "case")}
                  </ButtonLink>
                )}
              </li>
            ))}
          </ul>
        )}
      </InBatches>
    </Card>
  );
}
