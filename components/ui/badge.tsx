import clsx from "clsx";
import { FlaskConical, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { TONE_FILL, TONE_TEXT, type Tone } from "./tone";

export type BadgeProps = ComponentProps<"span"> & { tone?: Tone; icon?: LucideIcon };

export function Badge({ tone = "neutral", icon: Icon, className, children, ...props }: BadgeProps) {
  return (
    <span
      className={clsx(
        "inline-flex h-5 max-w-full shrink-0 items-center gap-1 rounded-md border px-1.5 align-middle text-xs font-medium tracking-normal whitespace-nowrap",
        TONE_FILL[tone],
        TONE_TEXT[tone],
        className,
      )}
      {...props}
    >
      {Icon && <Icon aria-hidden className="size-3 shrink-0" strokeWidth={2.5} />}
      <span className="truncate">{children}</span>
    </span>
  );
}

export function SimulatedBadge() {
  return (
    <Badge tone="warn" icon={FlaskConical} title="Made up for the demo: no real model or person produced this data.">
      Simulated
    </Badge>
  );
}
