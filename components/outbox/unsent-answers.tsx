"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { plural } from "@/lib/common/format";
import { answeredElsewhereSchema } from "@/lib/schemas/review";
import { nameOf, verdictsOf, type Errand } from "./errand";
import type { Outbox } from "./outbox";

function Said({ errand }: { errand: Errand }) {
  return verdictsOf(errand).map(({ property, verdict, reason }) => (
    <span key={property} className="mr-3 wrap-anywhere">
      {property} {verdict && <VerdictBadge verdict={verdict} />} {reason}
    </span>
  ));
}

function Refused({ outbox, errand }: { outbox: Outbox; errand: Errand }) {
  const client = useQueryClient();
  const { refusal, ...answer } = errand;
  const standing = answeredElsewhereSchema.safeParse(refusal?.details).data;
  async function insist(replaces: string | null) {
    if (answer.action === "ruling") return;
    const sent = outbox.send({ ...answer, replaces });
    outbox.discard(errand);
    await sent;
    await client.invalidateQueries();
  }
  return (
    <Notice
      tone="bad"
      role="alert"
      title={`${nameOf(errand)} was not saved.`}
      action={
        <div className="flex gap-2">
          {standing && errand.action === "label" && (
            <Button size="sm" onClick={() => insist(standing.lastAnswer)}>
              Save this one instead
            </Button>
          )}
          <Button size="sm" onClick={() => outbox.discard(errand)}>
            Discard
          </Button>
        </div>
      }
    >
      <p>{refusal?.message}</p>
      <p className="mt-1 empty:hidden">
        <Said errand={errand} />
      </p>
    </Notice>
  );
}

/** What the outbox could not send, and what the server refused. It draws nothing while all goes well. */
export function UnsentAnswers({ outbox }: { outbox: Outbox }) {
  const { errands, offline } = useSyncExternalStore(outbox.subscribe, () => outbox.state);
  const waiting = offline ? errands.filter(({ refusal }) => !refusal) : [];
  const refused = errands.filter(({ refusal }) => refusal);
  if (!waiting.length && !refused.length) return null;
  return (
    <section aria-label="Unsent answers" className="space-y-2 print:hidden">
      {waiting.length > 0 && (
        <Notice tone="warn" role="alert" title="The server cannot be reached">
          <details>
            <summary className="cursor-pointer">
              This browser is keeping {plural(waiting.length, "answer")} to send. Trying again by itself.
            </summary>
            <ul className="mt-2 space-y-1">
              {waiting.map((errand) => (
                <li key={errand.id}>
                  {nameOf(errand)}: <Said errand={errand} />
                  <Button size="sm" variant="ghost" onClick={() => outbox.discard(errand)}>
                    Do not send
                  </Button>
                </li>
              ))}
            </ul>
          </details>
        </Notice>
      )}
      {refused.map((errand) => (
        <Refused key={errand.id} {...{ outbox, errand }} />
      ))}
    </section>
  );
}
