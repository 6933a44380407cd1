import { DescriptionList } from "@/components/ui/description-list";
import { WordDiff } from "@/components/ui/word-diff";
import type { NewRubric } from "@/lib/schemas/rubric";

/** A rubric as named pieces of text, which are compared one by one. */
function partsOf({ instructions, criteria, labelCriteria, scale, examples = [] }: NewRubric) {
  return new Map<string, string | undefined>([
    ["Instructions", instructions],
    ...criteria.map(
      ({ id, text, required }) =>
        [`Criterion ${id}`, `${required ? "Required" : "Does not fail the case"}: ${text}`] as const,
    ),
    ["Reviewers", labelCriteria ? "Asked about each criterion" : undefined],
    ["Score", scale && `From ${scale.min} to ${scale.max}, passing from ${scale.passAt}`],
    ...examples.map(
      ({ case: id, verdict, note }) => [`Example ${id}`, note ? `${verdict}: ${note}` : verdict] as const,
    ),
  ]);
}

/** What one version of a rubric changes in another, word by word. */
export function RubricDiff({ before, after }: { before?: NewRubric; after: NewRubric }) {
  const [old, next] = [before ? partsOf(before) : new Map<string, string>(), partsOf(after)];
  const items = [...new Set([...next.keys(), ...old.keys()])]
    .filter((term) => old.get(term) !== next.get(term))
    .map((term) => ({ term, value: <WordDiff before={old.get(term)} after={next.get(term)} /> }));
  return items.length ? <DescriptionList items={items} /> : <p className="text-muted">No wording differs.</p>;
}
