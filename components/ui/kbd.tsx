import clsx from "clsx";
import type { ComponentProps } from "react";

export function Kbd({ className, ...props }: ComponentProps<"kbd">) {
  return (
    <kbd
      className={clsx(
        "inline-grid h-[1.125rem] min-w-[1.125rem] place-items-center rounded border border-current/30 px-1 font-sans text-[0.6875rem] leading-none font-medium",
        className,
      )}
      {...props}
    />
  );
}
