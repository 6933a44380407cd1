"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Button } from "./button";

const WIDTHS = { md: "max-w-lg", lg: "max-w-2xl", xl: "max-w-4xl" };

export interface DialogProps {
  title: string;
  description?: ReactNode;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  /** A button that opens the dialog. */
  trigger?: ReactElement;
  size?: keyof typeof WIDTHS;
  children?: ReactNode;
}

export function Dialog({ title, description, trigger, size = "md", children, ...state }: DialogProps) {
  return (
    <Primitive.Root {...state}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="animate-appear fixed inset-0 z-40 flex items-start justify-center overflow-y-auto bg-black/45 p-3 sm:py-[9vh]">
          <Primitive.Content
            {...(description ? {} : { "aria-describedby": undefined })}
            className={clsx(
              "bg-surface shadow-float relative w-full min-w-0 rounded-xl border p-5 outline-none",
              WIDTHS[size],
            )}
          >
            <Primitive.Title className="pr-8 text-lg font-semibold tracking-tight break-words">{title}</Primitive.Title>
            {description && (
              <Primitive.Description asChild>
                <div className="text-muted mt-1 break-words">{description}</div>
              </Primitive.Description>
            )}
            <div className="mt-4">{children}</div>
            <Primitive.Close asChild>
              <Button variant="ghost" size="sm" icon={X} aria-label="Close" className="absolute top-4 right-4" />
            </Primitive.Close>
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** A button that closes the dialog it is in. */
export function DialogCancel({ children = "Cancel" }: { children?: ReactNode }) {
  return (
    <Primitive.Close asChild>
      <Button>{children}</Button>
    </Primitive.Close>
  );
}
