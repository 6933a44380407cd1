"use client";

import { useRouter } from "next/navigation";
import { Button } from "@/components/ui/button";
import { useKeys } from "@/components/ui/use-keys";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useMorePages } from "@/lib/queries/hooks";
import type { Filters } from "../../lib/queries/case-filters";
import { useCases } from "./case-list";

/** Steps through the list from which this case was opened. */
export function Neighbours({ task, id, filters }: { task: string; id: string; filters: Filters }) {
  const router = useRouter();
  const list = useCases(task, filters);
  const cases = list.data ?? [];
  const at = cases.findIndex((it) => it.id === id);
  const [previous, next] = at < 0 ? [] : [cases[at - 1], cases[at + 1]];
  const open = (to?: { id: string }) => to && router.push(withQuery(taskPath(task, "cases", to.id), filters));
  useKeys({ k: () => open(previous), j: () => open(next) });

  useMorePages(list, at >= 0 && !next);

  if (!previous && !next) return null;
  return (
    <>
      <Button shortcut="K" disabled={!previous} onClick={() => open(previous)}>
        Previous
      </Button>
      <Button shortcut="J" disabled={!next} onClick={() => open(next)}>
        Next
      </Button>
    </>
  );
}
