import { useHotkeys } from "react-hotkeys-hook";

/** The character that a key types or, on a keyboard of another script, the Latin letter in its place. */
const nameOf = ({ key, code }: KeyboardEvent) => (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();

/**
 * Binds a screen's keys. They do nothing in a field or a dialog, held down, or in a chord. A field that takes no
 * letters, such as a score, lets those through with `data-letters-are-keys`.
 */
export function useKeys(actions: Record<string, (() => unknown) | false | undefined>) {
  function act(event: KeyboardEvent) {
    const action = actions[nameOf(event)];
    if (!action || event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const owners = `[role=dialog], [role=alertdialog], [role=menu]${event.key === "Enter" ? ", a, button, summary" : ""}`;
    if (event.target instanceof Element && event.target.closest(owners)) return;
    event.preventDefault();
    action();
  }
  useHotkeys("*", act);
  useHotkeys("*", (event) => isLetterLetThrough(event) && act(event), { enableOnFormTags: true });
}

const isLetterLetThrough = (event: KeyboardEvent) =>
  /^[a-z?]$/.test(nameOf(event)) && event.target instanceof Element && event.target.matches("[data-letters-are-keys]");
