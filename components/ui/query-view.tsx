import { Lock, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { TouchstoneError } from "@/lib/client/error";
import { Button } from "./button";
import { EmptyState } from "./empty-state";
import { ErrorNotice } from "./error-notice";

export function Skeleton({ rows = 3 }: { rows?: number }) {
  return (
    <div role="status" aria-label="Loading" className="animate-pulse space-y-3 p-4">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="bg-line/70 h-4 rounded" style={{ width: `${[38, 86, 64][row % 3]}%` }} />
      ))}
    </div>
  );
}

interface QueryViewProps<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => unknown };
  loading?: ReactNode;
  children: (data: T) => ReactNode;
}

/** Gives a query its loading and error states. When a refresh fails, the last answer stays and says so. */
export function QueryView<T>({ query: { data, error, refetch }, loading = <Skeleton />, children }: QueryViewProps<T>) {
  if (error instanceof TouchstoneError && (error.status === 403 || error.status === 404)) {
    const missing = error.status === 404;
    return (
      <EmptyState icon={missing ? SearchX : Lock} title={missing ? "Not found" : "You do not have access to this"}>
        {error.message}
      </EmptyState>
    );
  }
  const retry = (
    <Button size="sm" onClick={() => refetch()}>
      Try again
    </Button>
  );
  return (
    <>
      <ErrorNotice error={error} action={retry} />
      {data === undefined ? !error && loading : children(data)}
    </>
  );
}
