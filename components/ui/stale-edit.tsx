"use client";

import { useEffect, useRef, useState, type ReactNode } from "react";
import { Button } from "./button";
import { Notice } from "./notice";

/**
 * Remembers the version that an editor was opened on, whatever is read later. Fill the editor from `opened`, key it by
 * `resets`, and send `basedOn` with its save.
 */
export function useEditBase<Subject extends { version: number } | undefined>(latest: Subject) {
  const [{ opened, base, resets }, setState] = useState({ opened: latest, base: latest, resets: 0 });
  return {
    opened,
    base,
    resets,
    basedOn: base?.version ?? 0,
    stale: base?.version !== latest?.version,
    startAgain: () => setState({ opened: latest, base: latest, resets: resets + 1 }),
    keepMine: () => setState({ opened, base: latest, resets }),
  };
}

interface StaleEditProps {
  /** What is being edited, as in "this rubric". */
  noun: string;
  onStartAgain: () => void;
  onKeepMine: () => void;
  /** What saving would do to the other change, if not undo it. */
  effect?: string;
  /** What has changed. */
  children: ReactNode;
}

/** Shows what someone else saved during an edit, and leaves what was typed until the person has chosen. */
export function StaleEdit({ noun, onStartAgain, onKeepMine, effect, children }: StaleEditProps) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => void place.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div ref={place} className="scroll-my-20">
      <Notice tone="warn" role="alert" title={`This ${noun} was changed while you were editing it`}>
        <p>Your edits are not saved. {effect ?? "Saving them as they are would undo this change:"}</p>
        <div className="bg-surface my-3 overflow-x-auto rounded-lg border p-3">{children}</div>
        <div className="flex flex-wrap gap-2">
          <Button onClick={onStartAgain}>Start again from the latest</Button>
          <Button onClick={onKeepMine}>Keep my edits</Button>
        </div>
      </Notice>
    </div>
  );
}

/** A save's error, unless it is the one that `StaleEdit` explains. */
export const unlessStale = <E extends { code?: string }>(error: E | null, basedOn: number) =>
  error?.code === "stale_version" && basedOn > 0 ? null : error;
