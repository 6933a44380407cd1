"use client";

import type { ReactNode } from "react";
import { SETTINGS_TABS } from "@/components/shell/navigation";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { useCan } from "@/lib/queries/me";

export default function SettingsLayout({ children }: { children: ReactNode }) {
  const can = useCan();
  return (
    <>
      <div className="space-y-2">
        <PageHeader title="Settings" />
        <Tabs label="Settings" tabs={SETTINGS_TABS.filter(({ permission }) => can(permission))} />
      </div>
      {children}
    </>
  );
}
