import path from "node:path";

/**
 * The path of a file that ships with the package and is read at run time. A bundle cannot tell where that is, so
 * `bin/touchstone.mjs` says; everything else runs from the root of a checkout.
 */
export function packagePath(...parts: string[]): string {
  return path.join(process.env.TOUCHSTONE_PACKAGE_ROOT ?? process.cwd(), ...parts);
}
