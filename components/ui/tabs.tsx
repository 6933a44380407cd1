"use client";

import clsx from "clsx";
import { usePathname } from "next/navigation";
import { useEffect, useRef } from "react";
import { Link } from "./link";

/** Of the addresses that the current one lies under, the longest. */
export function useCurrentHref(hrefs: readonly string[]): string | undefined {
  const here = `${usePathname()}/`;
  return hrefs
    .filter((href) => here.startsWith(`${href}/`) || here === `${href}/`)
    .sort((a, b) => b.length - a.length)[0];
}

/** Tabs that are pages. To switch views within a page, use Segmented. */
export function Tabs({ label, tabs }: { label: string; tabs: readonly { href: string; label: string }[] }) {
  const current = useCurrentHref(tabs.map((tab) => tab.href));
  const strip = useRef<HTMLElement>(null);
  useEffect(() => {
    const tab = strip.current?.querySelector<HTMLElement>("[aria-current]");
    if (tab) strip.current?.scrollTo({ left: tab.offsetLeft - 120 });
  }, [current]);

  return (
    <nav
      ref={strip}
      aria-label={label}
      className="relative flex gap-4 md:gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)] [scrollbar-width:none] max-md:-mx-4 max-md:mask-x-from-[calc(100%-1rem)] max-md:px-4 print:hidden"
    >
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          aria-current={tab.href === current ? "page" : undefined}
          className={clsx(
            "border-b-2 py-2.5 font-medium whitespace-nowrap -outline-offset-2 transition-colors",
            tab.href === current ? "border-accent text-fg" : "text-muted hover:text-fg border-transparent",
          )}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
