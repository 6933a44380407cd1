export const REPLIES = "demo_support_replies";
export const SUMMARIES = "demo_ticket_summaries";
export const REFUNDS = "demo_refund_agent";
export const CHAT = "demo_live_chat";
export const DEMO_TASKS = [REPLIES, SUMMARIES, REFUNDS, CHAT];
