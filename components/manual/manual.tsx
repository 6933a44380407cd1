"use client";

import { BookX } from "lucide-react";
import { useParams } from "next/navigation";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryView } from "@/components/ui/query-view";
import { CONTENTS, fileOfPage } from "@/lib/common/manual";
import { useManualFile } from "@/lib/queries/manual";
import { ManualContents } from "./manual-contents";
import { ManualPage } from "./manual-page";

export function Manual() {
  const { page = [] } = useParams<{ page?: string[] }>();
  const file = fileOfPage(page.join("/"));
  const markdown = useManualFile(file);
  return (
    <div className="gap-10 md:flex md:items-start">
      <ManualContents isOnContents={file === CONTENTS} />
      <div className="max-w-3xl min-w-0 flex-1">
        <QueryView query={markdown}>
          {(text) => (text === null ? <NoSuchPage /> : <ManualPage key={file} file={file} markdown={text} />)}
        </QueryView>
      </div>
    </div>
  );
}

const NoSuchPage = () => (
  <EmptyState
    icon={BookX}
    title="The manual has no such page"
    action={<ButtonLink href="/manual">See the contents</ButtonLink>}
  >
    The address may be mistyped, or the page may have a new name.
  </EmptyState>
);
