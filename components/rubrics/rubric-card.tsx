import { CaseValue } from "@/components/case-content/case-value";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { taskPath } from "@/lib/common/paths";
import type { Rubric } from "@/lib/schemas/rubric";

/** One version of a rubric, in full. */
export function RubricCard({ task, rubric }: { task: string; rubric: Rubric }) {
  const { version, createdAt, instructions, criteria, labelCriteria, scale, examples } = rubric;
  const about = (
    <>
      Saved <Time value={createdAt} />. {labelCriteria && "Reviewers answer each criterion. "}
      {scale && `Scored from ${scale.min} to ${scale.max}, passing from ${scale.passAt}.`}
    </>
  );
  return (
    <Card title={`Version ${version}`} description={about}>
      <div className="space-y-4">
        {instructions && <CaseValue value={instructions} />}
        <ul aria-label="Criteria" className="divide-y rounded-lg border">
          {criteria.map(({ id, text, required }) => (
            <li key={id} className="flex items-start justify-between gap-x-3 gap-y-1 max-sm:flex-col px-3 py-2">
              <p className="min-w-0 wrap-anywhere whitespace-pre-wrap">
                <Code className="mr-2">{id}</Code>
                {text}
              </p>
              <Badge tone={required ? "accent" : "neutral"}>{required ? "Required" : "Does not fail the case"}</Badge>
            </li>
          ))}
        </ul>
        {!!examples?.length && (
          <div className="space-y-1.5">
            <h3 className="font-medium">Examples, which count toward no rate</h3>
            {examples.map(({ case: id, verdict, note }, at) => (
              <p key={at} className="wrap-anywhere">
                <VerdictBadge verdict={verdict} />{" "}
                <Link className="link mx-1" href={taskPath(task, "cases", id)}>
                  {id}
                </Link>{" "}
                <span className="text-muted">{note}</span>
              </p>
            ))}
          </div>
        )}
      </div>
    </Card>
  );
}
