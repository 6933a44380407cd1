"use client";

import { Download, ScrollText, X } from "lucide-react";
import { EntryRow } from "@/components/ledger/entry-row";
import { VerificationCard } from "@/components/ledger/verification";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Field, Input, Select } from "@/components/ui/field";
import { LoadMore } from "@/components/ui/load-more";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { apiUrl } from "@/lib/queries/client";
import { useCursorList } from "@/lib/queries/hooks";
import { useMe } from "@/lib/queries/me";
import { useTasks } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";

const FILTERS = ["task", "type", "actor", "seq", "from", "to"] as const;

const KINDS = Object.entries({
  "Changes of power": "authority,suspension,position,worker,grader",
  "Motions and votes": "motion",
  "Declarations, policy and rubrics": "task,policy,rubric,suite,evaluator",
  "Imports, samples and voids": "import,paa,sample,budget,labels",
  "Drift alarms": "drift",
  Erasure: "text,retention",
  "People, keys and settings": "person,invitation,password,key,webhook,endpoint",
}).map(([label, value]) => ({ label, value }));

export default function LedgerPage() {
  const [filters, set] = useUrlFilters(FILTERS);
  const list = useCursorList("GET /ledger", "entries", filters);
  const tasks = useTasks().data?.map(({ task }) => task) ?? [];
  const seesAll = useMe().data?.tasks === null;
  const filtered = Object.values(filters).some(Boolean);
  const bind = (name: (typeof FILTERS)[number]) => ({
    value: filters[name] ?? "",
    onChange: ({ target }: { target: { value: string } }) => set({ [name]: target.value, seq: null }),
  });

  return (
    <>
      <PageHeader
        title="Ledger"
        description="Who changed what, when and why. Each entry holds the hash of the one before, so an edit would show."
        actions={
          seesAll && (
            <ButtonLink
              download
              icon={Download}
              href={apiUrl("GET /ledger/bundle")}
              title="The ledger and each decision's frozen evidence. Check it anywhere with: touchstone verify FILE"
            >
              Audit bundle
            </ButtonLink>
          )
        }
      />
      <VerificationCard />
      <div role="search" className="grid grid-cols-2 items-end gap-3 lg:grid-cols-5 print:hidden">
        <Field label="Task">
          <Select {...bind("task")} options={[{ value: "", label: "Any" }, ...tasks]} />
        </Field>
        <Field label="Kind of change">
          <Select {...bind("type")} options={[{ value: "", label: "Any" }, ...KINDS]} />
        </Field>
        <Field label="From">
          <Input type="date" {...bind("from")} />
        </Field>
        <Field label="To">
          <Input type="date" {...bind("to")} />
        </Field>
        {filtered && (
          <Button icon={X} onClick={() => set(Object.fromEntries(FILTERS.map((name) => [name, null])))}>
            Show all entries
          </Button>
        )}
      </div>
      <Card flush>
        <QueryView query={list}>
          {(entries) =>
            entries.length ? (
              <ol aria-label="Entries" className="divide-y">
                {entries.map((entry) => (
                  <EntryRow key={entry.seq} entry={entry} onActor={(actor) => set({ actor, seq: null })} />
                ))}
              </ol>
            ) : (
              <EmptyState icon={ScrollText} title={filtered ? "No entry passes these filters" : "No entries yet"}>
                {filtered
                  ? "Loosen one, or show all entries."
                  : "Declaring a task or importing a file writes the first."}
              </EmptyState>
            )
          }
        </QueryView>
        <LoadMore list={list} />
      </Card>
    </>
  );
}
