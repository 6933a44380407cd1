import { BookOpen } from "lucide-react";
import { CaseContent } from "@/components/case-content/case-content";
import { CaseValue } from "@/components/case-content/case-value";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { QueryView } from "@/components/ui/query-view";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { plural } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import type { Rubric } from "@/lib/schemas/rubric";

function Examples({ assignment, rubric }: { assignment: number; rubric: Rubric }) {
  const query = useApiQuery("GET /review/{assignment}/examples", { assignment });
  return (
    <QueryView query={query}>
      {({ cases }) => (
        <div className="space-y-8">
          {rubric.examples?.map(({ case: id, verdict, note }) => (
            <div key={id} className="space-y-2">
              <p className="wrap-anywhere">
                <VerdictBadge verdict={verdict} /> {note}
              </p>
              <CaseContent content={cases.find((it) => it.id === id) ?? { erased: true }} />
            </div>
          ))}
        </div>
      )}
    </QueryView>
  );
}

/** Criteria that are answered one by one are listed with the questions, not here. */
export function RubricView({ assignment, rubric }: { assignment: number; rubric: Rubric | null }) {
  if (!rubric) return <p className="text-muted">There is no rubric. Pass work that you would accept as it is.</p>;
  const examples = rubric.examples?.length;
  return (
    <>
      {rubric.instructions && <CaseValue value={rubric.instructions} />}
      {!rubric.labelCriteria && (
        <ul aria-label="Criteria" className="list-disc space-y-1.5 pl-4 wrap-anywhere">
          {rubric.criteria.map(({ id, text, required }) => (
            <li key={id}>
              {text} {!required && <span className="text-muted">(does not fail the case)</span>}
            </li>
          ))}
        </ul>
      )}
      {!!examples && (
        <Dialog
          title="Examples"
          size="xl"
          trigger={
            <Button size="sm" icon={BookOpen}>
              {plural(examples, "example")}
            </Button>
          }
        >
          <Examples {...{ assignment, rubric }} />
        </Dialog>
      )}
    </>
  );
}
