import { digestOf } from "@/lib/common/digest";

/** Stands for a person whom a tool knows by name or address, since a label's voice cannot be erased. */
export const pseudonymOf = (name: string | undefined) => name && `person ${digestOf(name).slice(0, 8)}`;
