import type { Subject } from "./judgement";

/** A small, harmless case that is no one's data, for finding out whether an endpoint can judge at all. */
export const SAMPLE_SUBJECT: Subject = {
  input: "What is 2 + 2?",
  output: "4",
  reference: "4",
  intent: null,
  evidence: null,
};
