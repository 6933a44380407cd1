import { TestSetNote } from "@/components/test-set/test-set-note";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Term } from "@/components/ui/term";
import { taskPath } from "@/lib/common/paths";
import { screenOf } from "./methods";
import type { Subject } from "./methods/subject";
import { OutdatedNotice, useOutdated } from "./outdated-draft";

/** What keeps an evaluator from running, or from being measured. */
export function RunnableNotices({ task, runnable, labelled }: Subject & { labelled: boolean }) {
  const { problem, paused, gates, status, method, identity } = runnable;
  const link = (tab: string, words: string) => <ButtonLink href={taskPath(task.task, tab)}>{words}</ButtonLink>;
  const waits = task.latestVersion > task.version;
  const outdated = useOutdated(task.task, runnable);
  if (outdated) return <OutdatedNotice task={task} runnable={runnable} reason={outdated} />;
  return (
    <>
      {problem && !paused && status !== "archived" && (
        <Notice tone="bad" title="It stopped short, and tries again every minute">
          {problem}
        </Notice>
      )}
      {paused && gates && (
        <Notice tone="warn" title="Cases wait for its verdict, and it is paused">
          The <Term id="gate">gate</Term> holds each new case until it is resumed.
        </Notice>
      )}
      {status === "undeclared" && (
        <Notice tone="warn" title="It is not in the declaration in force" action={link("governance", "Governance")}>
          {waits
            ? "A new declaration waits for the governors' vote, and it does not run until then."
            : "So it does not run."}
        </Notice>
      )}
      {screenOf(method).needsGold && labelled && status === "draft" && !runnable.training && (
        <TestSetNote task={task.task} property={identity.property} />
      )}
      {screenOf(method).needsGold && !labelled && (
        <Notice tone="warn" title={`No one labels ${identity.property}`} action={link("settings", "Settings")}>
          Without <Term id="gold">gold</Term> it cannot be tried or measured. Declare a human evaluator of this
          property.
        </Notice>
      )}
    </>
  );
}
