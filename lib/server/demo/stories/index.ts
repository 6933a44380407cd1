import type { Beat } from "../stage";
import { handoffs } from "./handoffs";
import { supportReplies } from "./support-replies";
import { ticketSummaries } from "./ticket-summaries";

export const beats: Beat[] = [
  // One story a line.
  ...supportReplies,
  ...handoffs,
  ...ticketSummaries,
];
