"use client";

import { Pencil } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { stringify } from "yaml";
import { ProposeWaiting } from "@/components/governance/pending-declaration";
import { TextDiff } from "@/components/governance/text-diff";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { StaleEdit, useEditBase } from "@/components/ui/stale-edit";
import { useCan } from "@/lib/queries/me";
import { declarationSchema, type Declaration } from "@/lib/schemas/declaration";
import type { Declared, TaskDetail } from "@/lib/schemas/task";
import { DeclarationEditor } from "./declaration-editor";

/** Parsing puts the fields back in the order in which people write them, which the database does not keep. */
export const toYaml = (declaration: Declaration) =>
  stringify(declarationSchema.safeParse(declaration).data ?? declaration, { aliasDuplicateObjects: false });

export function announceDeclared({ task, version, status }: Declared) {
  toast.success(`Version ${version} of ${task} ${status === "active" ? "is in force" : "waits for a motion"}`);
}

type NextVersionProps = { task: TaskDetail; onCancel: () => void; onDeclared: (declared: Declared) => void };

function NextVersion({ task, onCancel, onDeclared }: NextVersionProps) {
  const edit = useEditBase({ version: task.latestVersion, declaration: task.declaration });
  return (
    <DeclarationEditor
      key={edit.resets}
      initial={toYaml({ ...edit.opened.declaration, version: edit.opened.version + 1 })}
      basedOn={edit.basedOn}
      stale={
        edit.stale && (
          <StaleEdit noun="declaration" onStartAgain={edit.startAgain} onKeepMine={edit.keepMine}>
            {task.latestVersion > task.version && <p>Version {task.latestVersion} waits for a motion.</p>}
            <TextDiff before={toYaml(edit.base.declaration)} after={toYaml(task.declaration)} />
          </StaleEdit>
        )
      }
      submit="Save version"
      secondary={<Button onClick={onCancel}>Cancel</Button>}
      onDeclared={onDeclared}
    />
  );
}

export function DeclarationCard({ task }: { task: TaskDetail }) {
  const editable = useCan()("tasks.edit");
  const [editing, setEditing] = useState(false);
  const [saved, setSaved] = useState<Declared>();
  const next = task.latestVersion + 1;
  return (
    <Card
      title={`Declaration, version ${task.version}`}
      description="The task's evaluators, positions and transitions. A version never changes: an edit becomes the next one."
      actions={
        editable &&
        !editing && (
          <Button icon={Pencil} onClick={() => setEditing(true)}>
            Edit as version {next}
          </Button>
        )
      }
    >
      {editing ? (
        <NextVersion
          task={task}
          onCancel={() => setEditing(false)}
          onDeclared={(declared) => {
            announceDeclared(declared);
            setSaved(declared);
            setEditing(false);
          }}
        />
      ) : (
        <CodeBlock label="Declaration in force">{toYaml(task.declaration)}</CodeBlock>
      )}
      <ProposeWaiting declared={saved} onClose={() => setSaved(undefined)} />
    </Card>
  );
}
