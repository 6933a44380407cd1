import { useEffect, useEffectEvent } from "react";

/** Binds keys by the character that they type. They do nothing in a field or a dialog, held down, or in a chord. */
export function useKeys(actions: Record<string, (() => void) | false | undefined>) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const owners = `input, textarea, select, [role=dialog], [role=menu]${event.key === "Enter" ? ", a, button, summary" : ""}`;
    if (event.target instanceof Element && event.target.closest(owners)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => event.key && onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
