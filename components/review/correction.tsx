"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useRef, useState } from "react";
import { toast } from "sonner";
import type { Errand, ReviewAnswer } from "@/components/outbox/errand";
import { useOutbox } from "@/components/outbox/outbox-provider";
import type { GivenLabel, LabelledCase } from "@/lib/schemas/review";
import { LabelForm } from "./label-form";

/** A labelled case, to be answered again. The correction replaces what this screen showed, and nothing later. */
export function Correction({ labelled }: { labelled: LabelledCase }) {
  const [router, client, outbox] = [useRouter(), useQueryClient(), useOutbox()];
  const [{ assigned, unsent }] = useState(() => ({
    assigned: labelled,
    unsent: outbox.state.errands.findLast(
      (it): it is Errand & ReviewAnswer =>
        it.action === "label" && it.assignment === labelled.assignment && !it.refusal,
    ),
  }));
  const replaces = useRef(unsent?.id ?? assigned.lastAnswer);
  const saving = useRef(false);

  async function save(labels: GivenLabel[]) {
    if (saving.current) return;
    saving.current = true;
    const { assignment, case: shown } = assigned;
    const { id, kept } = await outbox
      .send({ action: "label", assignment, caseId: shown.id, labels, replaces: replaces.current })
      .finally(() => (saving.current = false));
    if (!kept?.refusal) replaces.current = id;
    // The outbox says at the top of the page what became of it.
    if (kept) return scrollTo(0, 0);
    toast.success("Label saved");
    await client.invalidateQueries({ refetchType: "none" });
    router.push("/review");
  }

  return <LabelForm assigned={assigned} labels={unsent?.labels ?? assigned.labels} onSave={save} confirm />;
}
