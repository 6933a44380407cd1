"use client";

import { Undo2 } from "lucide-react";
import { Activity, useState, useSyncExternalStore } from "react";
import { useOutbox, warn } from "@/components/outbox/outbox-provider";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { Skeleton } from "@/components/ui/query-view";
import { useKeys } from "@/components/ui/use-keys";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { formatCount } from "@/lib/common/format";
import { LabelForm } from "./label-form";
import { QueueEnd } from "./queue-end";
import { ReviewSession } from "./session";
import { ShortcutsDialog } from "./shortcuts-dialog";

export function Labelling({ task }: { task: string | undefined }) {
  const outbox = useOutbox();
  const [session] = useState(() => new ReviewSession(outbox, task, warn));
  const state = useSyncExternalStore(session.subscribe, () => session.state);
  const { hand, past, labelled, unsaved, exhausted, offline, error } = state;
  const previous = past.at(-1);
  const remaining = Math.max(state.remaining, hand.length);
  useKeys({ u: session.undo });

  const undo = (
    <Button variant="ghost" icon={Undo2} shortcut="U" disabled={!previous} onClick={session.undo}>
      Undo
    </Button>
  );
  return (
    <div className="flex min-h-[calc(100dvh-5.5rem)] flex-col gap-2 lg:min-h-[calc(100dvh-3.5rem)]">
      <title>Labelling · Touchstone</title>
      <header className="flex flex-wrap items-center gap-x-4 gap-y-1">
        <h1 className="text-lg font-semibold tracking-tight">
          <Link href="/review" className="hover:underline">
            Review
          </Link>
        </h1>
        <Progress label="This sitting" value={labelled} max={labelled + remaining || 1} className="max-w-56 flex-1" />
        <p className="text-muted tabular-nums">
          {formatCount(labelled)} labelled, {formatCount(remaining)} left
        </p>
        <div className="ml-auto flex items-center gap-3 max-sm:sr-only">
          <p role="status" className="text-muted flex items-center gap-1.5 text-xs">
            {previous && `Previous case ${unsaved ? "saving" : previous.labels ? "saved" : "skipped"}`}
            {previous?.labels?.map(({ property, verdict }) => (
              <VerdictBadge key={property} verdict={verdict} />
            ))}
          </p>
          <ShortcutsDialog />
        </div>
      </header>
      {offline && !unsaved && (
        <Notice tone="warn" role="alert" title="The server cannot be reached">
          Trying again by itself.
        </Notice>
      )}
      <ErrorNotice
        error={error}
        action={
          <Button size="sm" onClick={session.lookAgain}>
            Try again
          </Button>
        }
      />
      {hand.length ? (
        // The following case is drawn out of sight while this one is read, so that a key press only has to reveal it.
        hand.slice(0, 2).map((turn, at) => (
          <Activity key={turn.assignment} mode={at ? "hidden" : "visible"}>
            <LabelForm
              assigned={turn}
              labels={turn.labels}
              onSave={(labels) => session.finish(turn.assignment, labels)}
              onSkip={() => session.finish(turn.assignment)}
              actions={undo}
            />
          </Activity>
        ))
      ) : exhausted && !unsaved ? (
        <QueueEnd task={task} onMore={session.lookAgain} undo={previous && undo} />
      ) : (
        !error && <Skeleton />
      )}
    </div>
  );
}
