"use client";

import clsx from "clsx";
import { Copy } from "lucide-react";
import type { ComponentProps } from "react";
import { toast } from "sonner";
import { Button } from "./button";

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      toast.success("Copied");
    } catch {
      toast.error("The browser did not allow copying. Select the text and copy it yourself.");
    }
  }
  return <Button variant="ghost" size="sm" icon={Copy} aria-label={label} title={label} onClick={copy} />;
}

/** An id, a key or a hash within a line of text. */
export function Code({ className, ...props }: ComponentProps<"code">) {
  return <code className={clsx("bg-subtle rounded px-1 py-px text-[0.9em] wrap-anywhere", className)} {...props} />;
}

export function CodeBlock({ children, label }: { children: string; label?: string }) {
  return (
    <div role="group" aria-label={label} className="bg-subtle/60 relative min-w-0 rounded-lg border">
      <pre
        tabIndex={0}
        className="max-h-[32rem] overflow-auto rounded-lg py-2.5 pr-10 pl-3 text-xs leading-5 wrap-anywhere whitespace-pre-wrap print:max-h-none"
      >
        {children}
      </pre>
      <div className="absolute top-1.5 right-1.5 flex">
        <CopyButton text={children} />
      </div>
    </div>
  );
}
