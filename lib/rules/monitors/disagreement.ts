import { clopperPearson } from "@/lib/stats";

/** How many of a class's latest overlapped cases are read. */
export const DISAGREEMENT_WINDOW = 100;
export const DISAGREEMENT_LIMIT = 0.2;

type Overlap = { overlapped: number; differed: number };

export const disagreementRate = ({ overlapped, differed }: Overlap) =>
  clopperPearson({ successes: differed, trials: overlapped });

export const isPersistent = (overlap: Overlap) => disagreementRate(overlap).lower > DISAGREEMENT_LIMIT;
