"use client";

import { Gavel } from "lucide-react";
import { useState } from "react";
import { rulingBar, RulingForm } from "@/components/cases/ruling-form";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Dialog } from "@/components/ui/dialog";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { groupBy } from "@/lib/common/collections";
import { useCan } from "@/lib/queries/me";
import type { CaseDetail, CaseLabel } from "@/lib/schemas/case";
import { LabelEntry } from "./label-entry";

/** What people said of each property, and the gold that it adds up to. */
export function GoldPanel({ task, item }: { task: string; item: CaseDetail }) {
  if (!item.labels) return null;
  if (!item.labels.length) return <Card title="People" description="No one has labelled this case." />;
  return [...groupBy(item.labels, (it) => it.property)].map(([property, labels]) => {
    const gold = item.gold?.find((it) => it.property === property)?.verdict;
    return (
      <Card key={property} title={`Gold: ${property}`} actions={<VerdictBadge verdict={gold} />}>
        <div className="space-y-3">
          {labels.map((label) => (
            <LabelEntry key={label.id} label={label} />
          ))}
          <RulingDialog {...{ task, property, labels }} caseId={item.id} disputed={gold === "disputed"} />
        </div>
      </Card>
    );
  });
}

type RulingDialogProps = { task: string; caseId: string; property: string; labels: CaseLabel[]; disputed: boolean };

function RulingDialog({ labels, disputed, ...subject }: RulingDialogProps) {
  const [open, setOpen] = useState(false);
  const ruling = labels.findLast((it) => it.adjudication && it.status === "live");
  if (!useCan()("gold.manage") || !(disputed || ruling)) return null;
  const bar = rulingBar(labels);
  if (bar) return disputed && <p className="text-muted">{bar}</p>;
  const title = ruling ? "Correct the ruling" : "Rule on this dispute";
  return (
    <Dialog title={title} open={open} onOpenChange={setOpen} trigger={<Button icon={Gavel}>{title}</Button>}>
      <RulingForm {...subject} supersedes={ruling?.id} onRuled={() => setOpen(false)} />
    </Dialog>
  );
}
