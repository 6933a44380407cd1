"use client";

import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useRef } from "react";
import { useHotkeys } from "react-hotkeys-hook";
import { Button } from "@/components/ui/button";
import { CommandPalette } from "./command-palette";

interface SearchDialogProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  onJump: () => void;
}

/** The command palette's window, and its key. Its lists are read only while it is open. */
export function SearchDialog({ open, onOpenChange, onJump }: SearchDialogProps) {
  useHotkeys(
    "ctrl+k, meta+k",
    () => onOpenChange(!open),
    { preventDefault: true, enableOnFormTags: true, enableOnContentEditable: true },
    [open, onOpenChange],
  );
  // It has no one trigger to give the focus back to.
  const focusedBefore = useRef<Element>(null);
  return (
    <Dialog.Root open={open} onOpenChange={onOpenChange}>
      <Dialog.Portal>
        <Dialog.Overlay className="animate-appear fixed inset-0 z-40 flex items-start justify-center bg-black/45 p-3 sm:pt-[12vh]">
          <Dialog.Content
            aria-describedby={undefined}
            onOpenAutoFocus={() => void (focusedBefore.current = document.activeElement)}
            onCloseAutoFocus={() => focusedBefore.current instanceof HTMLElement && focusedBefore.current.focus()}
            className="bg-surface shadow-float relative w-full max-w-xl min-w-0 rounded-xl border outline-none"
          >
            <Dialog.Title className="sr-only">Search</Dialog.Title>
            <CommandPalette onDone={onJump} />
            <Dialog.Close asChild>
              <Button variant="ghost" size="sm" icon={X} aria-label="Close" className="absolute top-2.5 right-2.5" />
            </Dialog.Close>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
