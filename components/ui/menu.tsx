"use client";

import clsx from "clsx";
import { Ellipsis, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Button } from "./button";
import { Link } from "./link";

interface MenuProps {
  /** Names the default "…" button. */
  label?: string;
  trigger?: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ label = "Actions", trigger, align = "end", children }: MenuProps) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        {trigger ?? <Button variant="ghost" size="sm" icon={Ellipsis} aria-label={label} />}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="animate-appear bg-surface shadow-float z-50 max-h-(--radix-dropdown-menu-content-available-height) min-w-48 overflow-y-auto rounded-lg border p-1 outline-none"
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  onSelect?: () => void;
  href?: string;
  download?: boolean;
  danger?: boolean;
  disabled?: boolean;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, href, download, danger, children, ...props }: MenuItemProps) {
  const Anchor = download ? "a" : Link;
  const content = (
    <>
      {Icon && <Icon aria-hidden className={clsx("size-4", !danger && "text-muted")} />}
      {children}
    </>
  );
  return (
    <DropdownMenu.Item
      asChild
      className={clsx(
        "data-highlighted:bg-subtle flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-disabled:opacity-50",
        danger && "text-bad",
      )}
      {...props}
    >
      {href ? (
        <Anchor href={href} download={download}>
          {content}
        </Anchor>
      ) : (
        <div>{content}</div>
      )}
    </DropdownMenu.Item>
  );
}

export const MenuSeparator = () => <DropdownMenu.Separator className="bg-line -mx-1 my-1 h-px" />;
