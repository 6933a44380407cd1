"use client";

import clsx from "clsx";
import { BellOff, CheckCheck } from "lucide-react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Segmented } from "@/components/ui/choice";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { LoadMore } from "@/components/ui/load-more";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { SimulatedMark } from "@/components/ui/simulated-mark";
import { Time } from "@/components/ui/time";
import { formatCount } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation, useCursorList } from "@/lib/queries/hooks";
import { useUnreadCount } from "@/lib/queries/monitoring";
import { useUrlFilters } from "@/lib/queries/url";
import type { InboxItem, MarkRead } from "@/lib/schemas/notification";

const VIEWS = [
  { value: "", label: "All" },
  { value: "true", label: "Unread" },
];

function Item({ item, onOpen }: { item: InboxItem; onOpen: () => void }) {
  return (
    <li>
      <Link
        href={item.href}
        onClick={onOpen}
        className="hover:bg-subtle/50 flex gap-3 px-4 py-3.5 -outline-offset-2 sm:px-5"
      >
        <span className={clsx("mt-1.5 size-2 shrink-0 rounded-full", !item.read && "bg-accent")} />
        <span className="max-w-3xl min-w-0 wrap-anywhere">
          {!item.read && <span className="sr-only">Unread: </span>}
          <span className={clsx("block", !item.read && "font-semibold")}>{item.title}</span>
          <span className="text-muted block">{item.message}</span>
          <span className="text-muted mt-1 block text-xs">
            {item.task && `${item.task} · `}
            <Time value={item.createdAt} /> <SimulatedMark task={item.task} />
          </span>
        </span>
      </Link>
    </li>
  );
}

export function Inbox() {
  const [filters, setFilters] = useUrlFilters(["unread"]);
  const list = useCursorList("GET /inbox", "items", filters);
  const unread = useUnreadCount();
  const markRead = useApiMutation((which: MarkRead) => api("POST /inbox/read", which), { toastError: true });
  const newest = list.data?.[0];
  return (
    <>
      <PageHeader
        title="Inbox"
        description="Problems and decisions that concern you, from the last 90 days."
        actions={
          <>
            <Segmented
              label="Items shown"
              options={VIEWS}
              value={filters.unread ?? ""}
              onChange={(value) => setFilters({ unread: value })}
            />
            {newest && unread > 0 && (
              <Button
                icon={CheckCheck}
                pending={markRead.isPending}
                onClick={() => markRead.mutate({ upTo: newest.id })}
              >
                Mark all as read
              </Button>
            )}
          </>
        }
      />
      <Card flush>
        <QueryView query={list}>
          {(items) =>
            items.length ? (
              <ul aria-label="Inbox" className="divide-y">
                {items.map((item) => (
                  <Item key={item.id} item={item} onOpen={() => item.read || markRead.mutate({ id: item.id })} />
                ))}
              </ul>
            ) : (
              <EmptyState
                icon={BellOff}
                title={filters.unread ? "Nothing unread" : "Nothing here yet"}
                action={<ButtonLink href="/">See how the judges stand</ButtonLink>}
              >
                Owners hear here when a problem opens, gets worse or closes, and governors when a motion waits for their
                vote.
              </EmptyState>
            )
          }
        </QueryView>
        <LoadMore list={list} />
      </Card>
    </>
  );
}

/** For the navigation's link. */
export function UnreadCount() {
  const unread = useUnreadCount();
  if (!unread) return null;
  return (
    <span className="bg-accent text-on-accent ml-auto rounded-full px-1.5 text-xs tabular-nums">
      {unread > 99 ? "99+" : formatCount(unread)}
      <span className="sr-only"> unread</span>
    </span>
  );
}
