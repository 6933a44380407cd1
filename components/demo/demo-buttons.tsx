"use client";

import { EyeOff, FlaskConical } from "lucide-react";
import { useRouter } from "next/navigation";
import { Button } from "@/components/ui/button";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";

export function ShowDemoButton({ label = "Explore the demo" }: { label?: string }) {
  const router = useRouter();
  const show = useApiMutation(() => api("POST /demo"), {
    toastError: true,
    onSuccess: ({ task }) => router.push(taskPath(task)),
  });
  return (
    <Button icon={FlaskConical} pending={show.isPending} onClick={() => show.mutate()}>
      {show.isPending ? "Simulating ten weeks…" : label}
    </Button>
  );
}

export function HideDemoButton() {
  const hide = useApiMutation(() => api("DELETE /demo"), { toastError: true, success: "The demo is hidden." });
  return (
    <Button variant="ghost" icon={EyeOff} pending={hide.isPending} onClick={() => hide.mutate()}>
      Hide the demo
    </Button>
  );
}
