import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

interface Heading {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

function Header({ title, description, actions, className }: Heading & { className: string }) {
  if (!title && !actions) return null;
  return (
    <div className={clsx("flex flex-wrap items-center justify-between gap-x-4 gap-y-2", className)}>
      <div className="min-w-0 flex-1 basis-56">
        {title && <h2 className="text-base font-semibold tracking-[-0.01em] break-words">{title}</h2>}
        {description && <div className="text-muted max-w-3xl">{description}</div>}
      </div>
      {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

type BlockProps = Heading & Omit<ComponentProps<"section">, "title">;

/** A bordered surface. `flush` drops the padding, for a table or a list that runs to the edges. */
export function Card({
  title,
  description,
  actions,
  flush,
  className,
  children,
  ...props
}: BlockProps & { flush?: boolean }) {
  return (
    <section
      className={clsx(
        "bg-surface shadow-card min-w-0 rounded-xl border",
        flush ? "overflow-clip" : "p-4 sm:p-5",
        className,
      )}
      {...props}
    >
      <Header
        {...{ title, description, actions }}
        className={flush ? "border-b px-4 py-3.5 sm:px-5" : "mb-4 last:mb-0"}
      />
      {children}
    </section>
  );
}

/** A titled part of a page, with no surface of its own. */
export function Section({ title, description, actions, className, children, ...props }: BlockProps) {
  return (
    <section className={clsx("min-w-0 space-y-3", className)} {...props}>
      <Header {...{ title, description, actions }} className="" />
      {children}
    </section>
  );
}
