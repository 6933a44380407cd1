"use client";

import { BookOpen } from "lucide-react";
import { usePathname } from "next/navigation";
import { Link } from "@/components/ui/link";
import { consoleHref, CONTENTS } from "@/lib/common/manual";
import { manualPageFor } from "./screens";

const LIKE_THE_SIDEBAR =
  "text-muted hover:bg-subtle/60 hover:text-fg flex h-10 items-center gap-2.5 rounded-md px-2.5 font-medium -outline-offset-2 transition-colors lg:h-8";

/** Opens the manual at the part that explains the screen in view. */
export function ManualLink({ className = LIKE_THE_SIDEBAR }: { className?: string }) {
  const href = consoleHref(CONTENTS, manualPageFor(usePathname()))!;
  return (
    <Link href={href} title="Read about this screen" className={className}>
      <BookOpen aria-hidden className="size-4 shrink-0" />
      Manual
    </Link>
  );
}
