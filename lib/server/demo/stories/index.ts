import type { Beat } from "../stage";
import { handoffs } from "./handoffs";
import { refundAgent } from "./refund-agent";
import { hindsight } from "./hindsight";
import { supportReplies } from "./support-replies";
import { ticketSummaries } from "./ticket-summaries";

export const beats: Beat[] = [...supportReplies, ...handoffs, ...ticketSummaries, ...refundAgent, ...hindsight];
