"use client";

import { ChevronLeft } from "lucide-react";
import { usePathname } from "next/navigation";
import { Link } from "@/components/ui/link";
import { consoleHref, CONTENTS, readContents } from "@/lib/common/manual";
import { useManualFile } from "@/lib/queries/manual";

/** The manual's pages, beside the one that is open. A phone has room only for a link to them. */
export function ManualContents({ isOnContents }: { isOnContents: boolean }) {
  const parts = readContents(useManualFile(CONTENTS).data ?? "");
  return (
    <>
      {!isOnContents && (
        <Link
          href="/manual"
          className="text-muted mb-2 -ml-1 inline-flex items-center gap-0.5 py-1 md:hidden print:hidden"
        >
          <ChevronLeft aria-hidden className="size-4" />
          Contents
        </Link>
      )}
      <nav
        aria-label="Contents of the manual"
        className="sticky top-7 hidden max-h-[calc(100dvh-3.5rem)] w-56 shrink-0 space-y-4 overflow-y-auto p-1 md:block print:hidden"
      >
        <PageLink href="/manual" title="Contents" />
        {parts.map(({ title, pages }) => (
          <div key={title}>
            <p className="mb-1 px-2 text-xs font-semibold">{title}</p>
            <ul aria-label={title}>
              {pages.map((page) => (
                <li key={page.href}>
                  <PageLink href={consoleHref(CONTENTS, page.href) ?? "/manual"} title={page.title} />
                </li>
              ))}
            </ul>
          </div>
        ))}
      </nav>
    </>
  );
}

function PageLink({ href, title }: { href: string; title: string }) {
  return (
    <Link
      href={href}
      aria-current={usePathname() === href ? "page" : undefined}
      className="text-muted hover:bg-subtle aria-[current]:bg-accent-soft aria-[current]:text-accent block rounded-md px-2 py-1"
    >
      {title}
    </Link>
  );
}
