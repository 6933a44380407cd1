"use client";

import type { ComponentProps } from "react";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { TouchstoneError } from "@/lib/client/error";

type Props<Link> = ComponentProps<typeof QueryView<Link>> & { noun: string };

function wordsFor(error: Error | null, noun: string) {
  if (!(error instanceof TouchstoneError)) return null;
  if (error.code === "already_set_up") return { title: "Already set up", description: error.message };
  if (error.status === 404) return { title: `This ${noun} no longer works`, description: error.message };
  if (error.status !== 400 && error.status !== 422) return null;
  return { title: `This ${noun} is incomplete`, description: "Copy the whole link, and open it again." };
}

/** Shows the form behind a link that works once, or else says why the link is dead, before anything is typed. */
export function OneTimeLink<Link>({ noun, ...view }: Props<Link>) {
  const dead = wordsFor(view.query.error, noun);
  if (!dead) return <QueryView {...view} />;
  return (
    <>
      <PageHeader {...dead} />
      <ButtonLink href="/sign-in">Sign in</ButtonLink>
    </>
  );
}
