"use client";

import { Gavel, Lock } from "lucide-react";
import { useState } from "react";
import { RulingForm } from "@/components/cases/ruling-form";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Dialog } from "@/components/ui/dialog";
import { InBatches } from "@/components/ui/in-batches";
import { Term } from "@/components/ui/term";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { groupBy } from "@/lib/common/collections";
import type { CaseDetail, CaseLabel } from "@/lib/schemas/case";
import { ChallengeDialog } from "./challenge-dialog";
import { GoldNote } from "./gold-note";
import { LabelEntry } from "./label-entry";

const FIRST_PROPERTIES = 6;
const FIRST_LABELS = 10;

/** What people said of each property, and the gold that it adds up to. */
export function GoldPanel({ task, item }: { task: string; item: CaseDetail }) {
  if (!item.labels) return null;
  const labelsOf = groupBy(item.labels, (it) => it.property);
  // A case that was only skipped has gold in dispute, and no label.
  const properties = new Set([
    ...labelsOf.keys(),
    ...(item.gold ?? []).map((it) => it.property),
    ...(item.sealed ?? []),
  ]);
  if (!properties.size) return <Card title="People" description="No one has labelled this case." />;
  const cardOf = (property: string) => {
    const [labels, gold] = [labelsOf.get(property) ?? [], item.gold?.find((it) => it.property === property)];
    const sealed = item.sealed?.includes(property);
    const subject = { task, property, caseId: item.id };
    return (
      <Card
        key={property}
        title={
          <>
            <Term id="gold" />: {property}
          </>
        }
        actions={
          sealed && !gold ? <Badge icon={Lock}>In the test set</Badge> : <VerdictBadge verdict={gold?.verdict} />
        }
      >
        <div className="space-y-3">
          <InBatches items={labels} size={FIRST_LABELS}>
            {(shown) => shown.map((label) => <LabelEntry key={label.id} label={label} />)}
          </InBatches>
          {sealed && (
            <p className="text-muted">
              This case is kept back to test judges. Only whoever gave a label, or rules on its dispute, sees it.
            </p>
          )}
          {(gold || !sealed) && <GoldNote gold={gold} />}
          {gold?.ruling && (
            <div className="flex flex-wrap gap-2 empty:hidden">
              {gold.ruling !== "barred" && <RulingDialog {...subject} labels={labels} disputed={!!gold.dispute} />}
              {!sealed && !gold.dispute && gold.verdict !== "pending" && <ChallengeDialog {...subject} />}
            </div>
          )}
        </div>
      </Card>
    );
  };
  // Where some are left out, a pass is the least worth its place.
  const isPassed = (property: string) => item.gold?.find((it) => it.property === property)?.verdict === "pass";
  const ordered = [...properties];
  if (ordered.length > FIRST_PROPERTIES) ordered.sort((a, b) => Number(isPassed(a)) - Number(isPassed(b)));
  return (
    <InBatches items={ordered} size={FIRST_PROPERTIES} className="">
      {(shown) => shown.map(cardOf)}
    </InBatches>
  );
}

type RulingDialogProps = { task: string; caseId: string; property: string; labels: CaseLabel[]; disputed: boolean };

function RulingDialog({ labels, disputed, ...subject }: RulingDialogProps) {
  const [open, setOpen] = useState(false);
  const ruling = disputed ? undefined : labels.findLast((it) => it.adjudication && it.status === "live");
  if (!disputed && !ruling) return null;
  const title = ruling ? "Correct the ruling" : "Rule on this dispute";
  return (
    <Dialog title={title} open={open} onOpenChange={setOpen} trigger={<Button icon={Gavel}>{title}</Button>}>
      <RulingForm {...subject} supersedes={ruling?.id} onRuled={() => setOpen(false)} />
    </Dialog>
  );
}
