import { addDays } from "@/lib/common/time";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";

const KEEP_DAYS = 90;

/** Alerts and the ledger keep what happened. These rows only told people of it. */
export const forgetOldNotifications = defineJob({
  name: "forget-old-notifications",
  payload: noPayload,
  cron: "17 3 * * *",
  async run({ db, now }) {
    const where = { createdAt: { lt: addDays(now, -KEEP_DAYS) } };
    await db.orm.inboxItem.deleteMany({ where });
    await db.orm.webhookDelivery.deleteMany({ where });
  },
});
