"use client";

import { ListChecks, Pencil, SquarePlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { RateBar } from "@/components/charts/rate-bar";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Menu, MenuItem } from "@/components/ui/menu";
import { LongTable } from "@/components/ui/long-table";
import type { Column } from "@/components/ui/table";
import { formatCount, plural } from "@/lib/common/format";
import { useCan } from "@/lib/queries/me";
import type { Rate } from "@/lib/schemas/common";
import { CriterionDialog } from "./criterion-dialog";
import { PropertyDialog } from "./property-dialog";
import { RenameDialog } from "./rename-dialog";
import { casesHref, failuresHref, type View } from "./view";

const DIALOGS = { criterion: CriterionDialog, property: PropertyDialog, rename: RenameDialog };

/** `tag` is null for the failures that have none. */
type Row = { tag: string | null; cases: number; share?: Rate; href: string };

export function ModesCard({ view, actions }: { view: View; actions?: ReactNode }) {
  const { tags, untagged, otherTags, tagsLeftOut } = view.modes;
  const mayEdit = useCan()("tasks.edit") && !view.task.archived;
  const [open, setOpen] = useState<{ dialog: keyof typeof DIALOGS; tag: string }>();
  const Opened = open && DIALOGS[open.dialog];

  const ranked: Row[] = tags.map((it) => ({ ...it, href: failuresHref(view, it.cases, { tag: it.tag }) }));
  if (untagged.cases)
    ranked.push({ tag: null, ...untagged, href: failuresHref(view, untagged.cases, { untagged: true }) });
  const others: Row[] = otherTags.map((it) => ({ ...it, href: casesHref(view, { tag: it.tag }, it.cases) }));

  const name: Column<Row> = {
    header: "Failure mode",
    className: "min-w-32 wrap-anywhere",
    cell: ({ tag }) =>
      tag === null ? <span className="text-muted">No tag yet</span> : <b className="font-medium">{tag}</b>,
  };
  const share: Column<Row> = {
    header: "Share of the failures",
    className: "w-2/5",
    cell: (row) => <RateBar rate={row.share} href={row.href} tone={row.tag === null ? "neutral" : undefined} />,
  };
  const count: Column<Row> = {
    header: "Cases",
    align: "right",
    cell: ({ cases, href }) => (
      <Link className="link" href={href}>
        {formatCount(cases)}
      </Link>
    ),
  };
  const buttons: Column<Row> = {
    header: "Actions",
    hideHeader: true,
    className: "w-0",
    cell: ({ tag }) =>
      tag !== null && (
        <div className="flex items-center gap-1">
          <Button size="sm" icon={ListChecks} onClick={() => setOpen({ dialog: "criterion", tag })}>
            Make a criterion
          </Button>
          <Menu label={`More for ${tag}`}>
            <MenuItem icon={SquarePlus} onSelect={() => setOpen({ dialog: "property", tag })}>
              Make a property
            </MenuItem>
            <MenuItem icon={Pencil} onSelect={() => setOpen({ dialog: "rename", tag })}>
              Rename or merge
            </MenuItem>
          </Menu>
        </div>
      ),
  };
  const table = (label: string, rows: Row[], columns: Column<Row>[]) => (
    <LongTable
      label={label}
      rows={rows}
      rowKey={(row) => row.href}
      columns={mayEdit ? [...columns, buttons] : columns}
    />
  );

  return (
    <>
      <Card
        flush
        title="Failure modes"
        description="The tags of the failures, weighted by how their cases were sampled. A failure may have several."
        actions={actions}
      >
        {ranked.length ? (
          table("Failure modes", ranked, [name, share, count])
        ) : (
          <p className="text-muted px-4 py-6 sm:px-5">No sampled case has been labelled as a failure yet.</p>
        )}
      </Card>
      {others.length > 0 && (
        <Card
          flush
          title="Other tags"
          description="These are only on cases that passed, have no label, or were not chosen at random. So they have a count, but no share."
        >
          {table("Other tags", others, [name, count])}
        </Card>
      )}
      {tagsLeftOut > 0 && <p className="text-muted text-xs">Not shown: {plural(tagsLeftOut, "rarer tag")}.</p>}
      {Opened && <Opened view={view} tag={open.tag} onClose={() => setOpen(undefined)} />}
    </>
  );
}
