"use client";

import { ImportOutcome, useImport } from "@/components/import/import-outcome";
import { FORMAT_NAMES } from "@/components/import/names";
import { UndoActions } from "@/components/mending/undo-import";
import { Card } from "@/components/ui/card";
import { Code, CodeBlock } from "@/components/ui/code";
import { DescriptionList } from "@/components/ui/description-list";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { Time } from "@/components/ui/time";
import { useRouteParam } from "@/lib/queries/url";

export default function ImportDetailPage() {
  const query = useImport(useRouteParam("id"));
  return (
    <>
      <PageHeader title={query.data?.file.name ?? "Import"} back={{ href: "/import", label: "Import" }} />
      <QueryView query={query}>
        {(found) => (
          <>
            <ImportOutcome found={found} actions={<UndoActions found={found} />} />
            <div className="grid items-start gap-4 lg:grid-cols-2">
              <Card title="File">
                <DescriptionList
                  items={[
                    { term: "Task", value: found.task },
                    { term: "Format", value: FORMAT_NAMES[found.mapping.format] },
                    { term: "Sent by", value: found.by },
                    { term: "Sent", value: <Time value={found.createdAt} format="full" /> },
                    { term: "SHA-256", value: <Code>{found.file.sha256}</Code> },
                  ]}
                />
              </Card>
              <Card title="Mapping" description="The API and the command line take it as it is.">
                <CodeBlock label="Mapping">{JSON.stringify(found.mapping, null, 2)}</CodeBlock>
              </Card>
            </div>
          </>
        )}
      </QueryView>
    </>
  );
}
