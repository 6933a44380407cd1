"use client";

import { useRouter } from "next/navigation";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { TrainingOffer } from "@/lib/schemas/training";

const ACTIONS = { train: "Train a classifier", retrain: "Retrain", cascade: "Build a cascade" };

/** The next step from an LLM judge toward a cheap one, each in one click. */
export function TrainingOffers({ task }: { task: string }) {
  const router = useRouter();
  const query = useApiQuery("GET /tasks/{task}/training-offers", useCan()("evaluators.run") ? { task } : null);
  const start = useApiMutation(
    ({ step, property, version, first, second, embeddings }: TrainingOffer) =>
      api("POST /tasks/{task}/runnables", {
        task,
        property,
        version,
        method:
          step === "cascade"
            ? { kind: "cascade", first: first!, then: second! }
            : { kind: "classifier", teacher: second ?? undefined, embeddings },
      }),
    { toastError: true, onSuccess: ({ id }) => router.push(taskPath(task, "evaluators", id)) },
  );
  return query.data?.offers.map((offer) => (
    <Notice
      key={offer.property}
      tone="accent"
      action={
        <Button pending={start.isPending || start.isSuccess} onClick={() => start.mutate(offer)}>
          {ACTIONS[offer.step]}
        </Button>
      }
    >
      {offer.message}
    </Notice>
  ));
}
