import type { Beat } from "@/lib/server/features/demo/simulation/stage";
import { handoffs } from "./handoffs";
import { hindsight } from "./hindsight";
import { liveChat } from "./live-chat";
import { refundAgent } from "./refund-agent";
import { supportReplies } from "./support-replies";
import { ticketSummaries } from "./ticket-summaries";

export const beats: Beat[] = [
  ...supportReplies,
  ...handoffs,
  ...ticketSummaries,
  ...refundAgent,
  ...liveChat,
  ...hindsight,
];
