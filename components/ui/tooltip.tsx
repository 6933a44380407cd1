"use client";

import { Info } from "lucide-react";
import { Popover, Tooltip as Primitive } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

const BUBBLE = "animate-appear z-50 max-w-72 rounded-lg border bg-surface px-3 py-2 text-xs shadow-float outline-none";

/** A hint on hover or focus, around one focusable child. A phone never shows it. */
export function Tooltip({ content, children }: { content: ReactNode; children: ReactElement }) {
  return (
    <Primitive.Root>
      <Primitive.Trigger asChild>{children}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content sideOffset={6} collisionPadding={8} className={BUBBLE}>
          {content}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** Explains a term on a click or a tap. */
export function InfoTip({ about, children }: { about: string; children: ReactNode }) {
  return (
    <Popover.Root>
      <Popover.Trigger
        aria-label={`About ${about}`}
        className="text-muted hover:text-fg -my-1 inline-flex rounded-full p-1 align-middle print:hidden"
      >
        <Info aria-hidden className="size-3.5" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content aria-label={about} sideOffset={4} collisionPadding={8} className={BUBBLE}>
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
