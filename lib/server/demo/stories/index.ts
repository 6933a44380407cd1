import type { Beat } from "../stage";
import { supportReplies } from "./support-replies";
import { ticketSummaries } from "./ticket-summaries";

export const beats: Beat[] = [
  // One story a line.
  ...supportReplies,
  ...ticketSummaries,
];
