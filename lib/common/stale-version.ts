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
