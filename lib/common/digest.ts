import { hash } from "node:crypto";
import { canonicalJson } from "./json";

export const sha256 = (content: string | Uint8Array) => hash("sha256", content, "hex");

/** The SHA-256 of a value's canonical JSON, in hex. */
export const digestOf = (value: unknown) => sha256(canonicalJson(value));

export const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
