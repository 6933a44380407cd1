"use client";

import { Braces } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Code, CodeBlock } from "@/components/ui/code";
import { DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { SimulatedMark } from "@/components/ui/simulated-mark";
import { Time } from "@/components/ui/time";
import { taskPath } from "@/lib/common/paths";
import type { LedgerEntry } from "@/lib/schemas/ledger/audit";

export function EntryRow({ entry, onActor }: { entry: LedgerEntry; onActor: (id: string) => void }) {
  const { seq, at, task, actor, event, sentence, body, prevHash, hash } = entry;
  const [open, setOpen] = useState(false);
  const reason = event && "reason" in event ? event.reason : null;
  const motion = event && "motion" in event ? event.motion : null;
  return (
    <li className="space-y-3 px-4 py-3 sm:px-5">
      <div className="flex gap-3">
        <span className="text-muted min-w-8 text-right tabular-nums">{seq}</span>
        <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere">
          <p>{sentence}</p>
          {reason && <p className="text-muted border-l-2 pl-2 whitespace-pre-wrap">{reason}</p>}
          <p className="text-muted flex flex-wrap gap-x-3 text-xs leading-6">
            <Time value={at} format="full" />
            {actor && (
              <button type="button" className="link" title="Show only what they did" onClick={() => onActor(actor.id)}>
                {actor.kind === "key" ? `the key ${actor.name}` : actor.name}
              </button>
            )}
            {task && (
              <Link className="link" href={taskPath(task)}>
                {task}
              </Link>
            )}
            <SimulatedMark task={task} />
            {motion && (
              <Link className="link" href={`/motions/${motion}`}>
                Motion {motion}
              </Link>
            )}
          </p>
        </div>
        <Button
          variant="ghost"
          size="sm"
          icon={Braces}
          aria-label={`The record of entry ${seq}`}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        />
      </div>
      {open && (
        <div className="space-y-3 sm:pl-11">
          <DescriptionList
            items={[
              { term: "Hash", value: <Code>{hash}</Code> },
              { term: "Hash before it", value: <Code>{prevHash}</Code> },
            ]}
          />
          <CodeBlock label="The exact text that was hashed">{body}</CodeBlock>
        </div>
      )}
    </li>
  );
}
