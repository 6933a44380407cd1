"use client";

import { TriangleAlert } from "lucide-react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export function BrokenPage({ error, retry }: { error: Error; retry: () => void }) {
  return (
    <div role="alert" className="grid min-h-[60dvh] place-items-center p-6">
      <EmptyState
        icon={TriangleAlert}
        title="This page could not be drawn"
        action={<Button onClick={retry}>Try again</Button>}
      >
        Nothing that you saved is lost. The cause was: {error.message}
      </EmptyState>
    </div>
  );
}
