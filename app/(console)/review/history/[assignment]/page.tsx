"use client";

import { Correction } from "@/components/review/correction";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { useApiQuery } from "@/lib/queries/hooks";
import { useRouteParam } from "@/lib/queries/url";

export default function CorrectionPage() {
  const assignment = useRouteParam("assignment");
  const query = useApiQuery("GET /review/{assignment}", { assignment }, { gcTime: 0 });
  return (
    <>
      <PageHeader
        title="Correct your label"
        description="The new label counts, and the earlier one stays on record."
        back={{ href: "/review", label: "Review" }}
      />
      <QueryView query={query}>{(labelled) => <Correction key={labelled.assignment} labelled={labelled} />}</QueryView>
    </>
  );
}
