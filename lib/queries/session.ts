import { signIn, signOut } from "next-auth/react";

const SIGN_IN_ERRORS: Record<string, string> = {
  CredentialsSignin: "That email and password do not match an account.",
  rate_limited: "Too many attempts. Try again in five minutes, or from a browser where you have signed in before.",
  no_email:
    "Your provider did not share your email address. Ask whoever runs this console: its log says what to change.",
  email_unverified: "Your provider says that your email address is not verified. Verify it there, then try again.",
  verification_missing:
    "Your provider does not say whether your email address is verified. Ask whoever runs this console: its log says what to change.",
  not_invited:
    "Your email address has not been invited here, or its invitation has expired. Ask an admin to invite you.",
};

export const describeSignInError = (code: string) =>
  Object.hasOwn(SIGN_IN_ERRORS, code) ? SIGN_IN_ERRORS[code] : "Signing in did not work. The server's log says why.";

export async function startSession(credentials: { email: string; password: string }) {
  const result = await signIn("credentials", { ...credentials, redirect: false, callbackUrl: "/" });
  if (!result?.ok || result.error) throw new Error(describeSignInError(result?.error ?? ""));
}

/** An address from a link, if it stays within the console; otherwise the home page. */
export function ownAddress(next: string | null | undefined): string {
  const url = URL.parse(next ?? "/", location.origin);
  return url?.origin === location.origin ? url.href : "/";
}

/** Signs in and loads the console afresh, so that nothing read by an earlier person stays in memory. */
export async function enter(credentials: { email: string; password: string }, next?: string) {
  await startSession(credentials);
  location.assign(ownAddress(next));
}

export async function leave() {
  await signOut({ redirect: false });
  location.assign(ownAddress("/sign-in"));
}
