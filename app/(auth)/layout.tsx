import { Suspense, type ReactNode } from "react";
import { Logo } from "@/components/shell/logo";

export default function AuthLayout({ children }: { children: ReactNode }) {
  return (
    <main className="mx-auto flex min-h-dvh max-w-[26rem] flex-col gap-6 px-4 pt-[12vh] pb-10">
      <div className="flex justify-center">
        <Logo />
      </div>
      <div className="bg-surface shadow-card space-y-5 rounded-xl border p-6 sm:p-8">
        <Suspense>{children}</Suspense>
      </div>
      <p className="text-muted text-center text-xs text-balance">
        Know how often your judges are wrong, and who gave them power.
      </p>
    </main>
  );
}
