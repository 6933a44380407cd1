import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Kbd } from "./kbd";
import { Link } from "./link";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent shadow-card hover:bg-accent/90",
  secondary: "border-line-strong/70 bg-surface text-fg shadow-card hover:bg-subtle",
  ghost: "border-transparent text-muted hover:bg-subtle hover:text-fg",
  danger: "border-transparent bg-bad text-on-accent shadow-card hover:bg-bad/90",
  good: "border-good/30 bg-good-soft text-good hover:border-good",
  bad: "border-bad/30 bg-bad-soft text-bad hover:border-bad",
};

const SIZES = {
  sm: { box: "h-7 gap-1.5 text-xs", wide: "px-2.5", square: "w-7" },
  md: { box: "h-9 gap-1.5 text-sm sm:h-8", wide: "px-3", square: "w-9 sm:w-8" },
  lg: { box: "h-11 gap-2 text-base", wide: "px-4", square: "w-11" },
};

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  /** With an icon and no children the button is square, and needs an `aria-label`. */
  icon?: LucideIcon;
  /** The key to print on the button. Binding it is the caller's job. */
  shortcut?: string;
  className?: string;
  children?: ReactNode;
}

function dress<Props extends Look>(look: Props) {
  const { variant = "secondary", size = "md", icon: Icon, shortcut, className, children, ...rest } = look;
  return {
    ...rest,
    "aria-keyshortcuts": shortcut,
    className: clsx(
      "inline-flex shrink-0 items-center justify-center rounded-md border font-medium whitespace-nowrap transition-colors select-none disabled:pointer-events-none disabled:opacity-50 print:hidden",
      VARIANTS[variant],
      SIZES[size].box,
      children == null ? SIZES[size].square : SIZES[size].wide,
      className,
    ),
    children: (
      <>
        {Icon && <Icon aria-hidden className={clsx("size-[1.1em]", Icon === LoaderCircle && "animate-spin")} />}
        {children}
        {shortcut && (
          <Kbd aria-hidden className="ml-0.5 pointer-coarse:hidden">
            {shortcut}
          </Kbd>
        )}
      </>
    ),
  };
}

export type ButtonProps = Look & ComponentProps<"button"> & { pending?: boolean };

export function Button({ pending, disabled, icon, ...props }: ButtonProps) {
  const dressed = dress({ ...props, icon: pending ? LoaderCircle : icon });
  return <button type="button" disabled={disabled || pending} aria-busy={pending || undefined} {...dressed} />;
}

/** With `download` it is a plain link, since a file is no page for the router. */
export function ButtonLink(props: Look & ComponentProps<"a"> & { href: string }) {
  return props.download ? <a {...dress(props)} /> : <Link {...dress(props)} />;
}
