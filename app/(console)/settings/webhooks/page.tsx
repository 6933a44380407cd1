export { WebhooksTable as default } from "@/components/alerts/webhooks-table";
