import { addDays } from "@/lib/common/time";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";

const KEEP_DAYS = 90;

/** Old inbox items and deliveries are safe to delete, since alerts and the ledger keep what happened. */
export const forgetOldNotifications = defineJob({
  name: "forget-old-notifications",
  lane: "upkeep",
  payload: noPayload,
  cron: "17 3 * * *",
  async run({ db, now }) {
    const where = { createdAt: { lt: addDays(now, -KEEP_DAYS) } };
    await db.orm.inboxItem.deleteMany({ where });
    await db.orm.webhookDelivery.deleteMany({ where });
  },
});
