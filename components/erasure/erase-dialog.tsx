"use client";

import { Eraser } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field, Textarea } from "@/components/ui/field";
import { linesOf } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { eraseCases } from "@/lib/queries/erasure";
import { useCan } from "@/lib/queries/me";
import { StoppedJudges } from "./stopped-judges";

/** Erases one case or, with no `caseId`, those that the admin lists. Anyone else sees nothing. */
export function EraseDialog({ task, caseId }: { task: string; caseId?: string }) {
  const [listed, setListed] = useState("");
  const can = useCan();
  if (!can("settings.manage")) return null;
  const cases = caseId ? [caseId] : linesOf(listed);
  return (
    <ConfirmDialog
      title={caseId ? "Erase this case's text" : `Erase cases of ${task}`}
      trigger={
        <Button size={caseId ? "md" : "sm"} icon={Eraser}>
          {caseId ? "Erase text" : "Erase cases"}
        </Button>
      }
      onOpenChange={() => setListed("")}
      confirm="Erase for good"
      danger
      reason="Kept in the ledger, which cannot be erased. Leave personal details out."
      onConfirm={(reason) => eraseCases(task, { cases, reason })}
      success="The text is erased."
    >
      <Notice tone="warn" title="This cannot be undone">
        The input, output, reference, metadata and evidence go, and so do the reasons that judges and people gave, and
        notes on rubric examples. Ids, verdicts, labels and every rate stay. Earlier backups still hold the text.
      </Notice>
      {!caseId && (
        <Field label="Case ids" hint="One a line, up to 1,000.">
          <Textarea mono required rows={5} value={listed} onChange={(event) => setListed(event.target.value)} />
        </Field>
      )}
      <StoppedJudges task={task} when={(example) => (cases.includes(example.case) ? "now" : null)} />
    </ConfirmDialog>
  );
}
