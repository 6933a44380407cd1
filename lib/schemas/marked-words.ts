import { z } from "zod";

export const MARK_LIMITS = { marks: 20, quoteLength: 2_000 } as const;

export const markedWordsSchema = z.strictObject({
  quote: z.string().min(1).max(MARK_LIMITS.quoteLength).describe("Words of the output, exactly"),
  occurrence: z.int32().min(1).describe("Which time those words appear in the output, from 1"),
});
export type MarkedWords = z.infer<typeof markedWordsSchema>;

export const marksSchema = z.array(markedWordsSchema).max(MARK_LIMITS.marks).describe("The words at fault");

export const distinctMarks = (marks: MarkedWords[]) => [
  ...new Map(marks.map((it) => [`${it.occurrence} ${it.quote}`, it])).values(),
];
