"use client";

import { Shuffle, Upload } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { useCan } from "@/lib/queries/me";
import { importStep } from "@/lib/rules/monitors/finding";
import { drawHref, type View } from "./view";

/** Offers a draw or, when no case is left to draw, the way to get more. */
export function MoreLabelsButton({ view, label }: { view: View; label: string }) {
  const can = useCan();
  if (!can("samples.draw")) return null;
  const { canDraw } = view.judge;
  const step = canDraw ? { label, href: drawHref(view) } : importStep(view.task);
  return (
    <ButtonLink size="sm" icon={canDraw ? Shuffle : Upload} href={step.href}>
      {step.label}
    </ButtonLink>
  );
}
