import { Compass } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound() {
  return (
    <main className="grid min-h-dvh place-items-center p-6">
      <h1 className="sr-only">Page not found</h1>
      <EmptyState icon={Compass} title="There is no page here" action={<ButtonLink href="/">Go home</ButtonLink>}>
        The address may be mistyped, or what it named may have moved.
      </EmptyState>
    </main>
  );
}
