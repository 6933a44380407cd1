import { addDays } from "@/lib/time";
import { defineJob } from "../jobs/define-job";

const KEEP_DAYS = 90;

/** Alerts and the ledger keep what happened. These rows only told people of it. */
export const forgetOldNotifications = defineJob({
  name: "forget-old-notifications",
  cron: "17 3 * * *",
  async run({ db, now }) {
    const where = { createdAt: { lt: addDays(now, -KEEP_DAYS) } };
    await db.inboxItem.deleteMany({ where });
    await db.webhookDelivery.deleteMany({ where });
  },
});
