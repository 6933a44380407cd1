import { route } from "@/lib/http/route";
import { ledgerPageSchema, ledgerQuerySchema, verificationSchema, verifyQuerySchema } from "@/lib/schemas/ledger/audit";
import { listEntries } from "@/lib/server/core/ledger/list-entries";
import { verifyLedger } from "@/lib/server/governance/audit/verify-ledger";

export const ledgerRoutes = [
  route("GET /ledger", listEntries, {
    id: "listLedgerEntries",
    summary: "List the governed acts, newest first",
    query: ledgerQuerySchema,
    response: ledgerPageSchema,
  }),
  route("GET /ledger/verify", verifyLedger, {
    id: "verifyLedger",
    summary: "Check the hash chain, and the stored state against it",
    query: verifyQuerySchema,
    response: verificationSchema,
  }),
];
