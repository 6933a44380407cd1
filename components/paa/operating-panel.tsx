"use client";

import { Card } from "@/components/ui/card";
import { DescriptionList } from "@/components/ui/description-list";
import { humanize } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import type { OperatingRecord } from "@/lib/schemas/paa";

const UNKNOWN = "unavailable";
const priced = (price: OperatingRecord["price"]) => (price ? `${price.amount} ${price.currency}` : `price ${UNKNOWN}`);

/** A case's imported operating records. They are not added up, since one may summarise others. */
export function OperatingPanel({ task, caseId }: { task: string; caseId: string }) {
  const { data } = useApiQuery("GET /tasks/{task}/cases/{id}/operating-records", { task, id: caseId });
  return data?.records.map(({ record_id: id, worker, price, usage, components = [] }) => (
    <Card key={id} title="Operating record" description={id}>
      <DescriptionList
        items={[
          { term: "Worker", value: `${worker.id}, ${worker.version}` },
          { term: "Work", value: priced(price) },
          ...Object.entries(usage ?? {}).map(([name, value]) => ({ term: humanize(name), value: value ?? UNKNOWN })),
          ...components.map(({ kind, quantity, unit, price: cost }) => ({
            term: humanize(kind),
            value: `${quantity === null ? "" : `${quantity} ${unit}, `}${priced(cost)}`,
          })),
        ]}
      />
    </Card>
  ));
}
