"use client";

import { CaseContent, CasePanel } from "@/components/case-content/case-content";
import { GoldPanel } from "@/components/cases/gold-panel";
import { HandpickDialog } from "@/components/cases/handpick-dialog";
import { Neighbours } from "@/components/cases/neighbours";
import { NotesPanel } from "@/components/cases/notes-panel";
import { VerdictsPanel } from "@/components/cases/verdicts-panel";
import { EraseDialog } from "@/components/erasure/erase-dialog";
import { GatePanel } from "@/components/governance/gate-panel";
import { OperatingPanel } from "@/components/paa/operating-panel";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { DescriptionList } from "@/components/ui/description-list";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { Time } from "@/components/ui/time";
import { taskPath, withQuery } from "@/lib/common/paths";
import { FILTER_NAMES, labelledProperties } from "@/lib/queries/case-filters";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useRouteParam, useUrlFilters } from "@/lib/queries/url";

export default function CasePage() {
  const name = useTaskName();
  const id = useRouteParam("id");
  const [filters] = useUrlFilters(FILTER_NAMES);
  const task = useTask(name).data;
  const query = useApiQuery("GET /tasks/{task}/cases/{id}", { task: name, id });
  const can = useCan();
  if (!task) return null;

  return (
    <QueryView query={query}>
      {(item) => (
        <>
          <PageHeader
            nested
            title={`Case ${item.id}`}
            back={{ href: withQuery(taskPath(name, "cases"), filters), label: "Cases" }}
            badges={item.class && <Badge>{item.class}</Badge>}
            actions={
              <>
                {can("samples.draw") &&
                  !item.erased &&
                  item.gold &&
                  item.gold.length < labelledProperties(task).length && (
                    <HandpickDialog task={task} cases={[item.id]} />
                  )}
                {!item.erased && <EraseDialog task={name} caseId={item.id} />}
                <Neighbours task={name} id={id} filters={filters} />
              </>
            }
          />
          <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
            <div className="min-w-0 space-y-3">
              <CaseContent key={item.id} content={item} citable />
              {item.metadata != null && <CasePanel title="Metadata" value={item.metadata} />}
              <Card title="Details">
                <DescriptionList
                  items={[
                    { term: "Occurred", value: <Time value={item.occurredAt} format="full" /> },
                    { term: "Worker", value: item.worker },
                    { term: "Scope", value: item.scope },
                    { term: "Scenario", value: item.scenario },
                    { term: "Trial", value: item.trial },
                    { term: "Subject digest", value: <Code>{item.subjectDigest}</Code> },
                  ]}
                />
              </Card>
            </div>
            <div className="min-w-0 space-y-3">
              {item.blind ? (
                <Notice title="You hold this case for review">
                  Its verdicts, labels and metadata are hidden until you have labelled or skipped it.
                </Notice>
              ) : (
                <>
                  <GatePanel task={name} caseId={id} />
                  <GoldPanel task={name} item={item} />
                  {can("gold.read") && <NotesPanel key={item.id} task={task} item={item} />}
                  <VerdictsPanel task={name} item={item} />
                  <OperatingPanel task={name} caseId={id} />
                </>
              )}
            </div>
          </div>
        </>
      )}
    </QueryView>
  );
}
