import type { ReactNode } from "react";
import { TouchstoneError } from "@/lib/client/error";
import { placeInWords } from "@/lib/schemas/plain-messages";
import { Notice } from "./notice";

interface Fault {
  path?: string;
  message: string;
  ok?: boolean;
}

/** The faults or unmet checks that an error lists in its details. */
export function faultsOf(error: Error | null | undefined): Fault[] {
  const details: unknown[] = error instanceof TouchstoneError && Array.isArray(error.details) ? error.details : [];
  return details
    .filter((detail): detail is Fault => typeof detail === "object" && detail !== null && "message" in detail)
    .filter((fault) => !fault.ok);
}

/** Draws nothing while there is no error. */
export function ErrorNotice({ error, action }: { error: Error | null | undefined; action?: ReactNode }) {
  if (!error) return null;
  const faults = faultsOf(error).filter((fault, _, all) => all.length > 1 || !error.message.includes(fault.message));
  return (
    <Notice tone="bad" role="alert" title={error.message} action={action}>
      {faults.length > 0 && (
        <ul className="list-disc space-y-0.5 pl-4">
          {faults.map(({ path, message }, index) => (
            <li key={index}>
              {path && <span className="font-medium">{placeInWords(path)}: </span>}
              {message}
            </li>
          ))}
        </ul>
      )}
    </Notice>
  );
}
