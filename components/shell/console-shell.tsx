"use client";

import clsx from "clsx";
import { Menu, Search, X } from "lucide-react";
import { usePathname } from "next/navigation";
import { Suspense, useState, type ReactNode } from "react";
import { OutboxProvider } from "@/components/outbox/outbox-provider";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { QueryView, Skeleton } from "@/components/ui/query-view";
import { useMe } from "@/lib/queries/me";
import { Logo } from "./logo";
import { SearchDialog } from "./search-dialog";
import { Sidebar } from "./sidebar";

/** Pages are drawn only once we know who is signed in, so that each may ask `useCan` without waiting. */
export function ConsoleShell({ children }: { children: ReactNode }) {
  const me = useMe();
  const pathname = usePathname();
  // On a phone the menu is open only on the page where it was opened, so that following a link closes it.
  const [openOn, setOpenOn] = useState<string | null>(null);
  if (openOn !== null && openOn !== pathname) setOpenOn(null);
  const open = openOn === pathname;
  const [searching, setSearching] = useState(false);
  function closeAll() {
    setSearching(false);
    setOpenOn(null);
  }

  return (
    <div className="lg:pl-56 print:pl-0">
      <a href="#content" className="bg-surface fixed -top-20 left-2 z-50 rounded-md px-3 py-2 focus:top-2 print:hidden">
        Skip to the content
      </a>
      <aside
        className={clsx(
          "bg-surface top-0 left-0 z-30 flex w-full flex-col border-b lg:fixed lg:h-dvh lg:w-56 lg:border-r lg:border-b-0 print:hidden",
          open && "fixed h-dvh",
        )}
      >
        <div className="flex h-12 shrink-0 items-center justify-between pr-2 pl-4.5 lg:h-14">
          <Link href="/" className="flex">
            <Logo />
          </Link>
          <Button
            variant="ghost"
            icon={Search}
            aria-label="Search"
            className="ml-auto lg:hidden"
            onClick={() => setSearching(true)}
          />
          <Button
            variant="ghost"
            icon={open ? X : Menu}
            aria-label="Menu"
            aria-expanded={open}
            className="lg:hidden"
            onClick={() => setOpenOn(open ? null : pathname)}
          />
        </div>
        <div className={clsx("min-h-0 flex-1 flex-col lg:flex", open ? "flex" : "hidden")}>
          {me.data && <Sidebar onSearch={() => setSearching(true)} />}
        </div>
      </aside>
      <SearchDialog open={searching} onOpenChange={setSearching} onJump={closeAll} />
      <main id="content" className="mx-auto max-w-[80rem] space-y-6 px-4 py-5 sm:px-8 sm:py-7 print:p-0">
        <Suspense fallback={<Skeleton />}>
          {me.data ? (
            <OutboxProvider key={me.data.id} userId={me.data.id}>
              {children}
            </OutboxProvider>
          ) : (
            <QueryView query={me}>{() => null}</QueryView>
          )}
        </Suspense>
      </main>
    </div>
  );
}
