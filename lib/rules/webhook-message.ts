import { createHmac, randomBytes } from "node:crypto";
import type { Alert } from "@/lib/schemas/alert";
import type { WebhookFormat } from "@/lib/schemas/notification";

/** What lets a receiver match an alert's closing to its opening. */
type AlertFacts = Pick<Alert, "id" | "kind" | "severity" | "cause" | "evaluator" | "class">;

export type WebhookMessage = {
  type: string;
  timestamp: string;
  data: { task: string | null; title: string; message: string; url: string; alert?: AlertFacts };
};

export const webhookBody = (format: WebhookFormat, message: WebhookMessage) =>
  JSON.stringify(format === "slack" ? forSlack(message) : message);

/** Slack takes 3,000 characters a section, and an escape makes five of one. */
const SLACK_SECTION = 600;

const slackEscape = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function slackText(text: string) {
  const whole = slackEscape(text);
  return whole.length <= 5 * SLACK_SECTION ? whole : `${slackEscape(text.slice(0, SLACK_SECTION - 1).toWellFormed())}…`;
}

/** People's words go only where Slack reads no markup, so that a class name cannot mention a channel or hide a link. */
function forSlack({ data: { task, title, message, url } }: WebhookMessage) {
  const heading = task === null ? title : `${task}: ${title}`;
  const plain = (text: string) => ({
    type: "section",
    text: { type: "plain_text", text: slackText(text), emoji: false },
  });
  const link = `<${slackEscape(url.replaceAll("|", "%7C"))}|Open in Touchstone>`;
  return {
    text: slackText(heading),
    mrkdwn: false,
    blocks: [
      ...[heading, message].filter(Boolean).map(plain),
      { type: "context", elements: [{ type: "mrkdwn", text: link, verbatim: true }] },
    ],
  };
}

const SECRET_PREFIX = "whsec_";

export const newWebhookSecret = () => SECRET_PREFIX + randomBytes(32).toString("base64");

/** The headers of the Standard Webhooks specification, whose libraries can check them. */
export function signatureHeaders(secret: string, id: string, body: string, now: Date) {
  const timestamp = String(Math.floor(now.getTime() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}
