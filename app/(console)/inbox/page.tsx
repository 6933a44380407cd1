export { Inbox as default } from "@/components/alerts/inbox";
