import clsx from "clsx";
import { TONE_TEXT, type Tone } from "./tone";

interface ProgressProps {
  label: string;
  /** Null while the amount is unknown. */
  value: number | null;
  max?: number;
  tone?: Tone;
  className?: string;
}

export function Progress({ label, value, max = 1, tone = "accent", className }: ProgressProps) {
  const share = value === null ? 1 : Math.min(1, max > 0 ? value / max : 0);
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={value === null ? undefined : Math.min(value, max)}
      aria-valuemax={max}
      className={clsx("bg-line h-1.5 min-w-12 overflow-hidden rounded-full", TONE_TEXT[tone], className)}
    >
      <div
        className={clsx("h-full rounded-full bg-current transition-[width]", value === null && "animate-pulse")}
        style={{ width: `${share * 100}%` }}
      />
    </div>
  );
}
