import type { KeyboardEvent } from "react";
import { Kbd } from "@/components/ui/kbd";

/** Hands the keyboard back to the shortcuts, and to the score where one is being typed. */
export function leaveField(field: HTMLElement) {
  field.blur();
  field.closest("article")?.querySelector<HTMLElement>("[data-letters-are-keys]")?.focus();
}

/** Enter and Escape leave a field. Enter that only confirms composed text does not. */
export const isLeaving = (event: KeyboardEvent) =>
  !event.nativeEvent.isComposing && (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey));

export function leaveOnKey(event: KeyboardEvent<HTMLElement>) {
  if (!isLeaving(event)) return;
  event.preventDefault();
  leaveField(event.currentTarget);
}

export const withKey = (name: string, key: string | false) => (
  <>
    {name}{" "}
    {key && (
      <Kbd aria-hidden className="text-muted pointer-coarse:hidden">
        {key}
      </Kbd>
    )}
  </>
);
