"use client";

import { useState, type ReactNode } from "react";

/** Draws its content only once it is opened. */
export function Closed({ summary, children }: { summary: string; children: () => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}>
      <summary className="text-muted">{summary}</summary>
      {open && children()}
    </details>
  );
}
