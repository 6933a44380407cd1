import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link";

interface PageHeaderProps {
  title: string;
  badges?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
  /** For a page under a layout that already has the page's h1, such as a task's. */
  nested?: boolean;
}

export function PageHeader({ title, badges, description, actions, back, nested }: PageHeaderProps) {
  const Heading = nested ? "h2" : "h1";
  return (
    <header>
      {!nested && <title>{`${title} · Touchstone`}</title>}
      {back && (
        <Link
          href={back.href}
          className="text-muted hover:text-fg mb-1.5 -ml-1 inline-flex items-center gap-0.5 print:hidden"
        >
          <ChevronLeft aria-hidden className="size-4" />
          {back.label}
        </Link>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-64">
          <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
            <Heading className={`min-w-0 font-semibold tracking-tight wrap-anywhere ${nested ? "text-lg" : "text-xl"}`}>
              {title}
            </Heading>
            {badges}
          </div>
          {description && <div className="text-muted mt-1 max-w-3xl break-words">{description}</div>}
        </div>
        {actions && <div className="flex max-w-full flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </div>
    </header>
  );
}
