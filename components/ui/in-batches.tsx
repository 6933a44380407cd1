"use client";

import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { formatCount } from "@/lib/common/format";

interface InBatchesProps<Item> {
  items: readonly Item[];
  size: number;
  /** Places the button. */
  className?: string;
  children: (shown: readonly Item[]) => ReactNode;
}

/** Draws the start of a long list, and says how much more there is. */
export function InBatches<Item>({ items, size, className = "mt-2", children }: InBatchesProps<Item>) {
  const [count, setCount] = useState(size);
  return (
    <>
      {children(items.slice(0, count))}
      <ShowMore left={items.length - count} className={className} onClick={() => setCount(count * 5)} />
    </>
  );
}

export function ShowMore({ left, ...button }: { left: number; className: string; onClick: () => void }) {
  if (left <= 0) return null;
  return (
    <Button size="sm" {...button}>
      Show more ({formatCount(left)} left)
    </Button>
  );
}
