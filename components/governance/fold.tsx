"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useId, useState, type ReactNode } from "react";

/** A part of a page that is shut until it is asked for. Unlike a shut `<details>`, it is printed. */
export function Fold({ title, hint, children }: { title: string; hint?: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const id = useId();
  return (
    <section className="min-w-0">
      <h2 className="print:hidden">
        <button
          type="button"
          aria-expanded={open}
          aria-controls={id}
          onClick={() => setOpen(!open)}
          className="hover:bg-subtle flex w-full items-start gap-2 rounded-lg border px-3.5 py-2.5 text-left"
        >
          <ChevronRight aria-hidden className={clsx("text-muted mt-0.5 size-4 shrink-0", open && "rotate-90")} />
          <span>
            <span className="mr-2 font-medium">{title}</span> <span className="text-muted">{hint}</span>
          </span>
        </button>
      </h2>
      <div id={id} className={clsx("mt-3 space-y-4", !open && "hidden print:block")}>
        {children}
      </div>
    </section>
  );
}
