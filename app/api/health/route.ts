import { checkReadiness } from "@/lib/server/main/check-readiness";

export const dynamic = "force-dynamic";

export async function GET() {
  const status = await checkReadiness();
  return Response.json({ status }, { status: status === "ready" ? 200 : 503 });
}
