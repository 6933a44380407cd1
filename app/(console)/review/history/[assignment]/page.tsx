"use client";

import { useRouter } from "next/navigation";
import { LabelForm } from "@/components/review/label-form";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { useRouteParam } from "@/lib/queries/url";
import type { GivenLabel } from "@/lib/schemas/review";

export default function CorrectionPage() {
  const router = useRouter();
  const assignment = useRouteParam("assignment");
  const query = useApiQuery("GET /review/{assignment}", { assignment }, { gcTime: 0 });
  const correct = useApiMutation(
    (labels: GivenLabel[]) => api("POST /review/{assignment}/label", { assignment, labels }),
    {
      success: "Label saved",
      toastError: true,
      onSuccess: () => router.push("/review"),
    },
  );
  return (
    <>
      <PageHeader
        title="Correct your label"
        description="The new label counts, and the earlier one stays on record."
        back={{ href: "/review", label: "Review" }}
      />
      <QueryView query={query}>
        {(assigned) => <LabelForm assigned={assigned} labels={assigned.labels} onSave={correct.mutate} confirm />}
      </QueryView>
    </>
  );
}
