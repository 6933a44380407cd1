import { sha256 } from "@/lib/digest";

/** What the first entry takes for the hash before it. */
export const GENESIS = "0".repeat(64);

export const chainHash = (prevHash: string, body: string) => sha256(prevHash + body);
