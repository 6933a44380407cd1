"use client";

import { ImportHistory } from "@/components/import/import-history";
import { ImportWizard } from "@/components/import/import-wizard";
import { LiveTraffic } from "@/components/import/live-traffic";
import { PageHeader } from "@/components/ui/page-header";
import { Term } from "@/components/ui/term";
import { useCan } from "@/lib/queries/me";

export default function ImportPage() {
  const can = useCan();
  return (
    <>
      <PageHeader
        title="Import"
        description={
          <>
            Bring in outputs, your judges’ <Term id="verdict">verdicts</Term> and people’s{" "}
            <Term id="label">labels</Term> from a file you already have.
          </>
        }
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
