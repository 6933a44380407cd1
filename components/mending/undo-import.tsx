"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { Term } from "@/components/ui/term";
import { taskPath, withQuery } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useCan } from "@/lib/queries/me";
import { KINDS } from "@/lib/rules/import-counts";
import type { Import } from "@/lib/schemas/import";
import { MendingDialog } from "./mending-dialog";

const wizardFor = ({ id }: Import) => withQuery("/import", { from: id });

function useMayUndo(found: Import) {
  const stored = found.status === "done" || (found.status === "failed" && KINDS.some((kind) => found[kind]));
  return useCan()("imports.run") && stored;
}

function UndoDialog({ found, trigger, onDone }: { found: Import; trigger: ReactElement; onDone?: () => void }) {
  return (
    <MendingDialog
      title="Undo this import?"
      description={found.file.name}
      trigger={trigger}
      task={found.task}
      act={{ kind: "undo", import: found.id }}
      confirm="Undo the import"
      success={`Undid the import of ${found.file.name}`}
      danger
      send={(reason, discardWork) => api("POST /imports/{id}/undo", { id: found.id, reason, discardWork })}
      onDone={onDone}
      leaves={!!onDone}
      otherWays={
        !found.undoable && (
          <>
            <ButtonLink href={taskPath(found.task, "agreement")}>Void its labels</ButtonLink>
            <ButtonLink href={taskPath(found.task, "settings")}>Retire a judge or delete the task</ButtonLink>
          </>
        )
      }
    />
  );
}

/** For a row of the history. */
export function UndoButton({ found }: { found: Import }) {
  const button = (
    <Button size="sm" aria-label={`Undo the import of ${found.file.name}`}>
      Undo
    </Button>
  );
  return useMayUndo(found) && <UndoDialog found={found} trigger={button} />;
}

/** For an import's own page. `onFix` takes the place of going to the wizard, for one that is still open. */
export function UndoActions({ found, onFix }: { found: Import; onFix?: () => void }) {
  const [router, client] = [useRouter(), useQueryClient()];
  function fix() {
    void client.invalidateQueries({ refetchType: "none" });
    if (onFix) onFix();
    else router.push(wizardFor(found));
  }
  if (!useMayUndo(found)) return null;
  return (
    <>
      <UndoDialog found={found} trigger={<Button icon={Undo2}>Undo</Button>} />
      {found.undoable && <UndoDialog found={found} trigger={<Button>Undo and fix the mapping</Button>} onDone={fix} />}
    </>
  );
}

/** What an import's page shows once it is being undone. */
export function Undone({ found }: { found: Import }) {
  const again = useCan()("imports.run") && <ButtonLink href={wizardFor(found)}>Import it again</ButtonLink>;
  return found.status === "undoing" ? (
    <Card
      title={`Undoing the import of ${found.file.name}`}
      description="You can leave this page. It goes on without it."
    >
      <Progress label="Undoing the import" value={null} />
    </Card>
  ) : (
    <Notice role="status" title="This import was undone" action={again}>
      What it alone had brought is gone. The <Term id="ledger">ledger</Term> says who removed it, and why.
    </Notice>
  );
}
