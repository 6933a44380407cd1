import { diffWordsWithSpace } from "diff";

/** Past this many edits, a text is shown as replaced whole. */
const MOST_EDITS = 400;

export function WordDiff({ before = "", after = "" }: { before?: string; after?: string }) {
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
