import { createContext } from "react";
import { segmentsOf } from "@/lib/schemas/plain-messages";

/** What the server found wrong with a form's controls, by each control's id. */
export const FieldFaults = createContext<ReadonlyMap<string, string>>(new Map());

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const squeezed = (text?: string | null) => text?.toLowerCase().replaceAll(/[\W_]/g, "");

/**
 * The Field's control that a fault's path points to. `/scale/min` is the control named `min` or, failing that, labelled
 * "Min". `/criteria/1/text` is `text` in the second row of the RowList `criteria`.
 */
export function controlAt(form: HTMLFormElement, path: string): Control | undefined {
  const controls = [...form.querySelectorAll<Control>("[data-field]")];
  const only = (found: Control[]) => (found.length === 1 ? found[0] : undefined);
  const segments = segmentsOf(path);
  const at = segments.findLastIndex((part) => !/^\d+$/.test(part));
  const field = segments[at];
  if (!field) return undefined;
  const row = at >= 2 && new FormData(form).getAll(segments[at - 2]!)[Number(segments[at - 1])];
  return (
    only(controls.filter(({ name }) => name === (row ? `${String(row)}.${field}` : field))) ??
    only(controls.filter(({ labels }) => squeezed(labels?.[0]?.textContent) === squeezed(field)))
  );
}
