"use client";

import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useMotions } from "@/lib/queries/governance";
import { useCan } from "@/lib/queries/me";
import type { Declared, TaskDetail } from "@/lib/schemas/task";
import { ProposeDialog } from "./propose-dialog";

/** Leads from a declaration that was just saved, if it must wait, straight on to its motion. */
export function ProposeWaiting({ declared, onClose }: { declared: Declared | undefined; onClose: () => void }) {
  if (declared?.status !== "pending") return null;
  const { task, version, waitsBecause } = declared;
  return (
    <ProposeDialog
      open
      onOpenChange={onClose}
      task={task}
      proposal={{ kind: "declaration", version }}
      description={`Version ${version} is saved, and waits for a motion. ${waitsBecause ?? ""}`}
    />
  );
}

/** A saved declaration that is not in force, for as long as no motion on it is open. */
export function PendingDeclaration({ task: { task, status, version, latestVersion } }: { task: TaskDetail }) {
  const can = useCan();
  const open = useMotions({ task, open: true }).data;
  const waits = status === "pending" || latestVersion > version;
  if (!waits || !open || open.some(({ kind }) => kind === "declaration")) return null;
  const propose = (
    <ProposeDialog
      task={task}
      proposal={{ kind: "declaration", version: latestVersion }}
      trigger={<Button>Propose version {latestVersion}</Button>}
    />
  );
  return (
    <Notice
      tone="warn"
      title={`Version ${latestVersion} of the declaration is not in force`}
      action={can("motions.propose") && propose}
    >
      It takes effect when governance approves a motion on it. Until then{" "}
      {status === "pending" ? "the gate holds every case" : `version ${version} stands`}.
    </Notice>
  );
}
