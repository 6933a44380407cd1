"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { ThemeProvider } from "next-themes";
import { useState, type CSSProperties, type ReactNode } from "react";
import { Toaster } from "sonner";
import { TouchstoneError } from "@/lib/client/error";

/** A refusal will be the same next time; only a lost connection or a server's fault is worth asking again. */
function retry(failures: number, error: Error) {
  return failures < 2 && error instanceof TouchstoneError && (error.status === 0 || error.status >= 500);
}

const TOAST_COLORS = {
  fontFamily: "inherit",
  "--normal-bg": "var(--color-surface)",
  "--normal-text": "var(--color-fg)",
  "--normal-border": "var(--color-line)",
} as CSSProperties;

export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }) {
  const [client] = useState(() => new QueryClient({ defaultOptions: { queries: { retry, staleTime: 2000 } } }));
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange nonce={nonce}>
      <QueryClientProvider client={client}>
        {children}
        <Toaster position="bottom-right" style={TOAST_COLORS} />
      </QueryClientProvider>
    </ThemeProvider>
  );
}
