import { Bell, House, ListChecks, Scale, ScrollText, Settings, Upload, type LucideIcon } from "lucide-react";
import type { Permission } from "@/lib/schemas/roles";

interface Destination {
  href: string;
  label: string;
  /** Who is shown the link. */
  permission: Permission;
}

export const SETTINGS_TABS: Destination[] = [
  { href: "/settings/people", label: "People", permission: "people.manage" },
  { href: "/settings/keys", label: "API keys", permission: "keys.manage" },
  { href: "/settings/webhooks", label: "Webhooks", permission: "settings.manage" },
  { href: "/settings/endpoints", label: "Model endpoints", permission: "settings.manage" },
  { href: "/settings/retention", label: "Retention", permission: "settings.manage" },
  { href: "/settings/jobs", label: "Jobs", permission: "settings.manage" },
];

export const NAVIGATION: (Destination & { icon: LucideIcon })[] = [
  { href: "/", label: "Home", icon: House, permission: "self" },
  { href: "/review", label: "Review", icon: ListChecks, permission: "review.label" },
  { href: "/motions", label: "Decisions", icon: Scale, permission: "read" },
  { href: "/import", label: "Import", icon: Upload, permission: "imports.run" },
  { href: "/ledger", label: "Ledger", icon: ScrollText, permission: "read" },
  { href: "/inbox", label: "Inbox", icon: Bell, permission: "read" },
  { href: "/settings", label: "Settings", icon: Settings, permission: "keys.manage" },
];
