import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "./link";
import { TONE_TEXT, type Tone } from "./tone";

interface StatProps {
  label: ReactNode;
  value: ReactNode;
  hint?: ReactNode;
  tone?: Tone;
  /** The cases behind the number. */
  href?: string;
}

export function Stat({ label, value, hint, tone, href }: StatProps) {
  return (
    <div className="min-w-0">
      <div className="text-muted text-xs font-medium">{label}</div>
      <div className={clsx("mt-0.5 text-xl font-semibold tracking-tight tabular-nums", tone && TONE_TEXT[tone])}>
        {href ? (
          <Link href={href} className="decoration-line-strong underline-offset-4 hover:underline">
            {value}
          </Link>
        ) : (
          value
        )}
      </div>
      {hint && <div className="text-muted text-xs">{hint}</div>}
    </div>
  );
}

/** Stats side by side, wrapping as the screen narrows. */
export function StatRow({ children }: { children: ReactNode }) {
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(8.5rem,1fr))] gap-x-4 gap-y-3 sm:gap-x-6 sm:gap-y-4">
      {children}
    </div>
  );
}
