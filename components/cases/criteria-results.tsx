import { evidenceAnchor } from "@/components/case-content/case-content";
import { InBatches } from "@/components/ui/in-batches";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { citableRefs } from "@/lib/rules/derive-verdict";
import type { CaseDetail, CaseVerdict, SettledCriterion } from "@/lib/schemas/case";

type Props = { item: CaseDetail; criteria: readonly SettledCriterion[]; rubric: CaseVerdict["rubric"] };

const FIRST_CRITERIA = 12;

/** Why the server's result is not the evaluator's own. */
function overruling({ result, claimed }: SettledCriterion) {
  if (claimed === result) return null;
  return claimed ? "It claimed a pass, and cited nothing that is in the evidence." : "It left this criterion out.";
}

/** One attempt's result on each criterion, with each reason linked to the evidence that it cites. */
export function CriteriaResults({ criteria, ...rest }: Props) {
  // Where some are left out, a pass is the least worth its place.
  const passesLast = (a: SettledCriterion, b: SettledCriterion) =>
    Number(a.result === "pass") - Number(b.result === "pass");
  return (
    <InBatches
      items={criteria.length > FIRST_CRITERIA ? criteria.toSorted(passesLast) : criteria}
      size={FIRST_CRITERIA}
    >
      {(shown) => <CriteriaList criteria={shown} {...rest} />}
    </InBatches>
  );
}

function CriteriaList({ item, criteria, rubric }: Props) {
  const citable = citableRefs(item);
  return (
    <ul aria-label="Criteria" className="mt-2 divide-y rounded-lg border">
      {criteria.map((criterion) => {
        const { criterionId: id, result, reason, evidenceRefs } = criterion;
        const written = rubric?.criteria.find((it) => it.id === id);
        return (
          <li key={id} className="space-y-0.5 px-3 py-2 wrap-anywhere">
            <div className="flex items-start justify-between gap-3">
              <p>
                <span className="font-medium">{id}</span>{" "}
                {written && (
                  <span className="text-muted text-xs">
                    {written.required || "(does not fail the case) "}
                    {written.text}
                  </span>
                )}
              </p>
              <VerdictBadge verdict={result} />
            </div>
            <p className="whitespace-pre-wrap">
              {reason}
              {[...new Set(evidenceRefs)].map((ref) =>
                citable.includes(ref) ? (
                  <a key={ref} href={`#${evidenceAnchor(item, ref)}`} className="link ml-2 font-mono text-xs">
                    {ref}
                  </a>
                ) : (
                  <span key={ref} className="text-muted ml-2 text-xs">
                    <s className="font-mono">{ref}</s> (not in the evidence)
                  </span>
                ),
              )}
            </p>
            {!item.erased && overruling(criterion) && <p className="text-warn text-xs">{overruling(criterion)}</p>}
          </li>
        );
      })}
    </ul>
  );
}
