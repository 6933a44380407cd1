"use client";

import { Check, ChevronsUpDown, LogOut, Monitor, Moon, Sun, UserRound } from "lucide-react";
import { useTheme } from "next-themes";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { useMe } from "@/lib/queries/me";
import { leave } from "@/lib/queries/session";

const THEMES = [
  { name: "light", label: "Light", icon: Sun },
  { name: "dark", label: "Dark", icon: Moon },
  { name: "system", label: "Match the system", icon: Monitor },
];

export function AccountMenu() {
  const { data: me } = useMe();
  const { theme, setTheme } = useTheme();
  if (!me) return null;

  const trigger = (
    <button className="hover:bg-subtle flex w-full items-center gap-2.5 rounded-lg p-2 text-left">
      <span className="sr-only">Account menu: </span>
      <span
        aria-hidden
        className="bg-accent-soft text-accent grid size-7 shrink-0 place-items-center rounded-full text-xs font-semibold uppercase"
      >
        {[...me.name][0]}
      </span>
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{me.name}</span>
        <span className="text-muted block truncate text-xs">{me.email}</span>
      </span>
      <ChevronsUpDown aria-hidden className="text-muted size-3.5" />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuItem icon={UserRound} href="/account">
        Account
      </MenuItem>
      <MenuSeparator />
      {THEMES.map(({ name, label, icon }) => (
        <MenuItem key={name} icon={icon} onSelect={() => setTheme(name)}>
          {label}
          {theme === name && <Check role="img" aria-label="chosen" className="ml-auto size-3.5" />}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={leave}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
