import { route } from "@/lib/http/route";
import * as schemas from "@/lib/schemas/agreement";
import { challengeGold } from "@/lib/server/evidence/gold/challenge-gold";
import { ruleForMajority } from "@/lib/server/evidence/gold/rule-for-majority";
import { countUnconfirmedFails } from "@/lib/server/evidence/gold/unconfirmed-fails";
import { previewMajority } from "@/lib/server/features/agreement/preview-majority";

export const goldRoutes = [
  route("POST /tasks/{task}/cases/{id}/challenge", challengeGold, {
    id: "challengeGold",
    summary: "Put a case's gold in dispute, and have someone else read it blind",
    body: schemas.newChallengeSchema,
    response: schemas.challengedSchema,
  }),
  route("POST /tasks/{task}/majority-ruling/preview", previewMajority, {
    id: "previewMajorityRuling",
    summary: "See what ruling for the majority would do to the rates",
    body: schemas.majorityRulingSchema.pick({ property: true }),
    response: schemas.majorityPreviewSchema,
  }),
  route("POST /tasks/{task}/majority-ruling", ruleForMajority, {
    id: "ruleForMajority",
    summary: "Settle every dispute that has a majority. Ties are left",
    body: schemas.majorityRulingSchema,
    response: schemas.majorityRuledSchema,
  }),
  route("GET /tasks/{task}/unconfirmed-fails", countUnconfirmedFails, {
    id: "countUnconfirmedFails",
    summary: "Count the sampled fails that rest on one reader",
    response: schemas.unconfirmedFailsSchema,
  }),
];
