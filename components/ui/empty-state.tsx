import { Inbox, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon = Inbox, title, children, action }: EmptyStateProps) {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-4 py-12 text-center">
      <span className="bg-surface text-muted shadow-card mb-3.5 grid size-10 place-items-center rounded-xl border">
        <Icon aria-hidden className="size-5" strokeWidth={1.75} />
      </span>
      <p className="text-base font-semibold">{title}</p>
      {children && <div className="text-muted mt-1 text-pretty">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
