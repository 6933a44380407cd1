/** "judge-v2" is followed by "judge-v3", or by the first after it that is not taken. */
export function nextVersion(version: string, taken: readonly string[] = []): string {
  do {
    version = /\d$/.test(version) ? version.replace(/\d+$/, (digits) => String(BigInt(digits) + 1n)) : `${version}-2`;
  } while (taken.includes(version));
  return version;
}
