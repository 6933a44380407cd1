import { route } from "@/lib/http/route";
import { verificationSchema, verifyQuerySchema } from "@/lib/schemas/audit";
import { verifyLedger } from "@/lib/server/ledger/verify-ledger";

export const ledgerRoutes = [
  route("GET /ledger/verify", verifyLedger, {
    summary: "Check the hash chain, and the stored state against it",
    query: verifyQuerySchema,
    response: verificationSchema,
  }),
];
