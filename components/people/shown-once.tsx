import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code";
import { DialogCancel } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";

/** The last step of a dialog that made a secret, of which the server keeps only a hash. */
export function ShownOnce({ label, secret, children }: { label: string; secret: string; children: ReactNode }) {
  return (
    <div className="space-y-4">
      <CodeBlock label={label}>{secret}</CodeBlock>
      <Notice tone="warn" role="status" title="Copy it now: it is shown only once.">
        {children}
      </Notice>
      <div className="flex justify-end">
        <DialogCancel>Done</DialogCancel>
      </div>
    </div>
  );
}
