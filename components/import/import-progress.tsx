"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { toast } from "sonner";
import { UndoActions } from "@/components/mending/undo-import";
import { Button } from "@/components/ui/button";
import { QueryView } from "@/components/ui/query-view";
import { taskPath } from "@/lib/common/paths";
import { describeCounts } from "@/lib/rules/import-counts";
import type { ImportProblem } from "@/lib/schemas/import";
import { ImportOutcome, useImport } from "./import-outcome";

interface ImportProgressProps {
  id: string;
  onBack: (problems: ImportProblem[]) => void;
  onStartOver: () => void;
}

/** Follows an import, and moves on to its task unless there is something to read first. */
export function ImportProgress({ id, onBack, onStartOver }: ImportProgressProps) {
  const [query, router, client] = [useImport(id), useRouter(), useQueryClient()];
  const done = query.data?.status === "done" ? query.data : null;
  useEffect(() => {
    if (!done) return;
    void client.invalidateQueries();
    if (done.notes.length || done.problems.length || !(done.cases + done.verdicts + done.labels)) return;
    toast.success(`Imported ${describeCounts(done)}`, {
      id: done.id,
      action: { label: "Undo…", onClick: () => router.push(`/import/${done.id}`) },
    });
    router.push(taskPath(done.task));
  }, [done, client, router]);

  return (
    <QueryView query={query}>
      {(found) => (
        <ImportOutcome
          found={found}
          actions={
            <>
              <Button onClick={onStartOver}>Choose another file</Button>
              <UndoActions found={found} onFix={() => onBack([])} />
              {found.status === "failed" && (
                <Button variant="primary" onClick={() => onBack(found.problems)}>
                  Back to the columns
                </Button>
              )}
            </>
          }
        />
      )}
    </QueryView>
  );
}
