import { canonicalJson } from "./json";
import { conflict } from "./problem";

/**
 * Refuses a save that was made from anything but the latest version, since it would drop what was saved in between.
 * Version 0 is "there is none". A save that names no version is taken as it is.
 */
export function refuseIfStale(what: string, basedOn: number | undefined, latest: number) {
  if (basedOn === undefined || basedOn === latest) return;
  const message = !basedOn
    ? `${what} already exists. Edit it, or choose another name.`
    : latest
      ? `${what} is now at version ${latest}, and this edit began from version ${basedOn}. Nothing was saved.`
      : `${what} is not in force, and this edit began from version ${basedOn}. Nothing was saved.`;
  throw conflict("stale_version", message, { basedOn, latest });
}

/** The same for a setting that has no versions. `was` holds some of its fields as the editor found them. */
export function refuseIfChanged(what: string, was: Record<string, unknown> | undefined, now: Record<string, unknown>) {
  const changed = Object.entries(now).filter(
    ([field, value]) => was && Object.hasOwn(was, field) && canonicalJson(was[field]) !== canonicalJson(value),
  );
  if (!changed.length) return;
  const changes = changed.map(([field, value]) => `${field}: ${canonicalJson(value)}`).join("; ");
  const message = `${what} was changed while you were editing it (${changes}). Nothing was saved. Open it again.`;
  throw conflict("stale_version", message, { latest: Object.fromEntries(changed) });
}
