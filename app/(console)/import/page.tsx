"use client";

import { ImportHistory } from "@/components/import/import-history";
import { ImportWizard } from "@/components/import/import-wizard";
import { LiveTraffic } from "@/components/import/live-traffic";
import { PageHeader } from "@/components/ui/page-header";
import { useCan } from "@/lib/queries/me";

export default function ImportPage() {
  const can = useCan();
  return (
    <>
      <PageHeader
        title="Import"
        description="Bring in outputs, your judges' verdicts and people's labels from a file you already have."
      />
      {can("imports.run") ? (
        <ImportWizard>
          <ImportHistory />
          <LiveTraffic />
        </ImportWizard>
      ) : (
        <ImportHistory />
      )}
    </>
  );
}
