import { diffWordsWithSpace } from "diff";
import { DescriptionList } from "@/components/ui/description-list";
import type { NewRubric } from "@/lib/schemas/rubric";

/** Past this many edits, a text is shown as replaced whole. */
const MOST_EDITS = 400;

/** A rubric as named pieces of text, which are compared one by one. */
function partsOf({ instructions, criteria, labelCriteria, scale, examples = [] }: NewRubric) {
  return new Map<string, string | undefined>([
    ["Instructions", instructions],
    ...criteria.map(
      ({ id, text, required }) => [`Criterion ${id}`, `${required ? "Required" : "Advisory"}: ${text}`] as const,
    ),
    ["Reviewers", labelCriteria ? "Asked about each criterion" : undefined],
    ["Score", scale && `From ${scale.min} to ${scale.max}, passing from ${scale.passAt}`],
    ...examples.map(
      ({ case: id, verdict, note }) => [`Example ${id}`, note ? `${verdict}: ${note}` : verdict] as const,
    ),
  ]);
}

function WordDiff({ before = "", after = "" }: { before?: string; after?: string }) {
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return (
    <span className="whitespace-pre-wrap normal-nums">
      {changes.map(({ value, added, removed }, at) => {
        if (added)
          return (
            <ins key={at} className="bg-good-soft text-good underline-offset-2">
              {value}
            </ins>
          );
        return removed ? (
          <del key={at} className="bg-bad-soft text-bad">
            {value}
          </del>
        ) : (
          value
        );
      })}
    </span>
  );
}

/** What one version of a rubric changes in another, word by word. */
export function RubricDiff({ before, after }: { before?: NewRubric; after: NewRubric }) {
  const [old, next] = [before ? partsOf(before) : new Map<string, string>(), partsOf(after)];
  const items = [...new Set([...next.keys(), ...old.keys()])]
    .filter((term) => old.get(term) !== next.get(term))
    .map((term) => ({ term, value: <WordDiff before={old.get(term)} after={next.get(term)} /> }));
  return items.length ? <DescriptionList items={items} /> : <p className="text-muted">No wording differs.</p>;
}
