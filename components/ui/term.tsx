"use client";

import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { GLOSSARY, type TermId } from "@/lib/common/glossary";

/** A term of art that explains itself on a click or a tap. It is a button, so it may not stand inside a link. */
export function Term({ id, children }: { id: TermId; children?: ReactNode }) {
  const { name, meaning } = GLOSSARY[id];
  return (
    <Popover.Root>
      <Popover.Trigger className="decoration-muted/70 cursor-help! text-left underline decoration-dotted underline-offset-3 print:no-underline">
        {children ?? name}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={name}
          sideOffset={6}
          collisionPadding={8}
          className="animate-appear bg-surface shadow-float z-50 w-72 rounded-lg border p-3 outline-none"
        >
          <p className="font-semibold">{name}</p>
          <p className="text-muted mt-0.5">{meaning}</p>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
