"use client";

import { Check, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { CaseValue } from "@/components/case-content/case-value";
import { paramsOf, type Subject } from "@/components/evaluators/methods/subject";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Segmented } from "@/components/ui/choice";
import { Link } from "@/components/ui/link";
import { LoadMore } from "@/components/ui/load-more";
import { QueryView } from "@/components/ui/query-view";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { formatCount } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useCursorList } from "@/lib/queries/hooks";
import { useUrlFilters } from "@/lib/queries/url";
import { MOST_EXAMPLES } from "@/lib/schemas/method";
import { mistakeKindSchema, type DraftMistake, type Trial } from "@/lib/schemas/workbench";
import { TryCase } from "./try-case";
import type { PromptEdit } from "./use-prompt-edit";

const KINDS = { missed: "Missed", falseAlarms: "False alarms", undecided: "Undecided" };
const NOTE_LENGTH = 4_000;

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="grid gap-x-3 sm:grid-cols-[6rem_minmax(0,1fr)]">
      <dt className="text-muted text-xs leading-5">{title}</dt>
      <dd tabIndex={0} className="max-h-40 min-w-0 overflow-y-auto wrap-anywhere">
        {children}
      </dd>
    </div>
  );
}

function ExampleButton({ edit, mistake: { id, gold, notes } }: { edit: PromptEdit; mistake: DraftMistake }) {
  const added = edit.examples.some((it) => it.case === id);
  const full = !added && edit.examples.length >= MOST_EXAMPLES;
  const note = notes.join("\n").slice(0, NOTE_LENGTH).trim() || undefined;
  return (
    <Button
      size="sm"
      icon={added ? Check : Plus}
      disabled={added || full}
      onClick={() => edit.addExample({ case: id, verdict: gold, note })}
    >
      {added ? "An example" : full ? `${MOST_EXAMPLES} examples at most` : "Add as an example"}
    </Button>
  );
}

function Mistake({ task, mistake, edit }: { task: string; mistake: DraftMistake; edit?: PromptEdit }) {
  const { id, content, gold, verdict, notes, tags, reason } = mistake;
  const texts = { Input: content.input, Output: content.output, Reference: content.reference };
  return (
    <li className="space-y-2 p-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
        {/* In a new tab, so that an unsaved prompt is not lost. */}
        <Link className="link mr-auto font-medium wrap-anywhere" href={taskPath(task, "cases", id)} target="_blank">
          {id}
        </Link>
        {Object.entries({ Gold: gold, Judge: verdict }).map(([who, answer]) => (
          <span key={who} className="text-muted inline-flex items-center gap-1.5 text-xs">
            {who} <VerdictBadge verdict={answer} />
          </span>
        ))}
      </div>
      {content.erased && <p className="text-muted">Its text has been erased.</p>}
      <dl className="space-y-1.5">
        {Object.entries(texts).map(
          ([title, value]) =>
            value != null && (
              <Part key={title} title={title}>
                <CaseValue value={value} />
              </Part>
            ),
        )}
        {notes.length + tags.length > 0 && (
          <Part title="People said">
            <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
              {notes.length > 0 && <p className="whitespace-pre-wrap">{notes.join("\n")}</p>}
              {tags.map((tag) => (
                <Badge key={tag}>{tag}</Badge>
              ))}
            </div>
          </Part>
        )}
        {reason && <Part title="The judge said">{reason}</Part>}
      </dl>
      {edit && !content.erased && (
        <TryCase edit={edit} caseId={id}>
          <ExampleButton edit={edit} mistake={mistake} />
        </TryCase>
      )}
    </li>
  );
}

/** The cases that a judge gets wrong. Without `edit` they can only be read. */
export function MistakeList({ trial, edit, ...subject }: Subject & { trial: Trial; edit?: PromptEdit }) {
  const [{ mistakes: chosen }, setFilters] = useUrlFilters(["mistakes"]);
  const kinds = mistakeKindSchema.options.filter((it) => trial[it]);
  const kind = kinds.find((it) => it === chosen);
  const list = useCursorList("GET /tasks/{task}/runnables/{id}/mistakes", "mistakes", { ...paramsOf(subject), kind });
  return (
    <div className="min-w-0 space-y-3">
      {kinds.length > 1 && (
        <Segmented
          label="Mistakes to list"
          options={[
            { value: "all", label: "All" },
            ...kinds.map((value) => ({ value, label: `${KINDS[value]} ${formatCount(trial[value])}` })),
          ]}
          value={kind ?? "all"}
          onChange={(value) => setFilters({ mistakes: value === "all" ? null : value })}
        />
      )}
      <QueryView query={list}>
        {(mistakes) => (
          <div className="max-h-[min(44rem,80vh)] overflow-y-auto rounded-lg border">
            <ul aria-label="Mistakes" className="divide-y">
              {mistakes.map((mistake) => (
                <Mistake key={mistake.id} task={subject.task.task} mistake={mistake} edit={edit} />
              ))}
            </ul>
            <LoadMore list={list} />
          </div>
        )}
      </QueryView>
    </div>
  );
}
