"use client";

import { useQueryClient } from "@tanstack/react-query";
import { createContext, use, useEffect, useState, type ReactNode } from "react";
import { toast } from "sonner";
import { formatList } from "@/lib/common/format";
import { nameOf } from "./errand";
import { Outbox } from "./outbox";
import { UnsentAnswers } from "./unsent-answers";

const OutboxContext = createContext<Outbox | null>(null);

export const useOutbox = () => use(OutboxContext)!;

export const warn = (message: string) => toast.warning(message, { position: "top-center", duration: 10_000 });

/** Runs the person's outbox on every page, and shows above the page whatever it has not been able to send. */
export function OutboxProvider({ userId, children }: { userId: string; children: ReactNode }) {
  const client = useQueryClient();
  const [outbox] = useState(
    () =>
      new Outbox(userId, (errand, { unneeded, late }) => {
        if (unneeded.length) warn(`Others had taken ${formatList(unneeded)}, so only your other answers were saved.`);
        if (!late) return;
        toast.success(`${nameOf(errand)} is now saved`, { id: "outbox", position: "top-center" });
        void client.invalidateQueries();
      }),
  );
  useEffect(() => outbox.start(), [outbox]);
  return (
    <OutboxContext value={outbox}>
      <UnsentAnswers outbox={outbox} />
      {children}
    </OutboxContext>
  );
}
