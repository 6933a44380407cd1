import { useParams, useSearchParams } from "next/navigation";
import { decodeSegment } from "@/lib/common/paths";

/** Filters that live in the address, so that any view can be shared. An empty value removes its filter. */
export function useUrlFilters<const Name extends string>(names: readonly Name[]) {
  const params = useSearchParams();
  const filters = Object.fromEntries(names.map((name) => [name, params.get(name) || undefined]));

  function setFilters(changes: Partial<Record<Name, string | null | undefined>>) {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries<string | null | undefined>(changes)) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    history.replaceState(null, "", url);
  }

  return [filters as Record<Name, string | undefined>, setFilters] as const;
}

/** A dynamic segment of the page's address. Next hands it over still percent-encoded. */
export function useRouteParam(name: string): string {
  return decodeSegment(String(useParams()[name]));
}
