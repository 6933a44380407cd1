import { ArrowRight, CircleCheck, CircleX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { inPlainWords } from "@/lib/rules/plain-names";
import type { Check } from "@/lib/schemas/motion-evidence";

/** Unmet checks come first, each with the step that would meet it. */
export function CheckList({ checks }: { checks: Check[] }) {
  return (
    <ul aria-label="Checks" className="space-y-2.5">
      {checks
        .toSorted((a, b) => Number(a.ok) - Number(b.ok))
        .map(({ ok, message, step }, index) => (
          <li key={index} className="flex break-inside-avoid gap-2.5">
            {ok ? (
              <CircleCheck role="img" aria-label="Met" className="text-good mt-0.5 size-4 shrink-0" />
            ) : (
              <CircleX role="img" aria-label="Not met" className="text-bad mt-0.5 size-4 shrink-0" />
            )}
            <div className="min-w-0 space-y-1.5">
              <p className="wrap-anywhere">{inPlainWords(message)}</p>
              {step && (
                <ButtonLink size="sm" icon={ArrowRight} href={step.href}>
                  {step.label}
                </ButtonLink>
              )}
            </div>
          </li>
        ))}
    </ul>
  );
}
