"use client";

import { KeyRound } from "lucide-react";
import { signIn } from "next-auth/react";
import { Button } from "@/components/ui/button";
import { useSignInOptions } from "@/lib/queries/people";
import { ownAddress } from "@/lib/queries/session";

/** Draws nothing on a console without single sign-on. */
export function SsoButton({ next }: { next?: string }) {
  const provider = useSignInOptions().data?.sso;
  if (!provider) return null;
  return (
    <div className="border-t pt-5">
      <Button icon={KeyRound} className="w-full" onClick={() => signIn("oidc", { callbackUrl: ownAddress(next) })}>
        Continue with {provider}
      </Button>
    </div>
  );
}
