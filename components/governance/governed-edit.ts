import type { UseMutationResult } from "@tanstack/react-query";
import { unlessStale } from "@/components/ui/stale-edit";
import type { TouchstoneError } from "@/lib/client/error";

/**
 * The state of a form that saves a next version, where someone else may have saved first and where the server may ask
 * for a motion. `proposed` is then what was sent, and `form` is for the `Form`, which shows neither as an error.
 */
export function governedEdit<Saved, Sent>(
  edit: { stale: boolean; basedOn: number },
  save: UseMutationResult<Saved, TouchstoneError, Sent>,
) {
  const saving = save.isPending || save.isSuccess;
  const stale = edit.stale && !saving;
  const proposed = save.error?.code === "motion_required" && save.variables;
  const form = {
    className: "space-y-5",
    mutation: { error: proposed ? null : unlessStale(save.error, edit.basedOn), isPending: saving },
    submitProps: { disabled: stale },
  };
  return { stale, proposed, form };
}
