"use client";

import { useRef, useState, type KeyboardEvent } from "react";
import { useOutbox } from "@/components/outbox/outbox-provider";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useKeys } from "@/components/ui/use-keys";
import { TouchstoneError } from "@/lib/client/error";
import { humanize } from "@/lib/common/format";
import { useApiMutation } from "@/lib/queries/hooks";
import type { Adjudication } from "@/lib/schemas/agreement";

const RULINGS = { p: "pass", f: "fail", a: "ambiguous" } as const;
const LOOK = { pass: "good", fail: "bad", ambiguous: "primary" } as const;

interface RulingFormProps {
  task: string;
  caseId: string;
  property: string;
  supersedes?: number;
  /** False leaves it to the caller to refresh the screen. */
  invalidate?: boolean;
  onRuled: () => void;
}

/** One key chooses the ruling and moves to the reason, and Enter saves. */
export function RulingForm({ task, caseId, property, supersedes, invalidate, onRuled }: RulingFormProps) {
  const [verdict, setVerdict] = useState<Adjudication["verdict"]>();
  const reason = useRef<HTMLTextAreaElement>(null);
  const outbox = useOutbox();
  // A ruling that someone else makes meanwhile is not the one that this corrects.
  const [replaced] = useState(supersedes);
  const rule = useApiMutation(
    async (ruling: Adjudication) => {
      const { kept } = await outbox.send({ action: "ruling", task, caseId, ruling });
      if (!kept?.refusal) return !kept;
      // The form is still open, so the refusal is shown there.
      outbox.discard(kept);
      const { status, code, message, details } = kept.refusal;
      throw new TouchstoneError(status, code, message, details);
    },
    {
      success: (saved, body) =>
        saved ? `Case ${caseId} is ruled ${body.verdict}` : `This browser is keeping your ruling on ${caseId} to send`,
      invalidate,
      onSuccess: onRuled,
    },
  );

  function choose(ruling: Adjudication["verdict"]) {
    setVerdict(ruling);
    reason.current?.focus();
  }
  useKeys({ p: () => choose("pass"), f: () => choose("fail"), a: () => choose("ambiguous") });

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") event.currentTarget.blur();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  return (
    <Form
      mutation={rule}
      submit={verdict ? `Rule ${verdict}` : "Choose a ruling"}
      submitProps={{ disabled: !verdict, shortcut: "Enter" }}
      onSubmit={(values) =>
        verdict && rule.mutate({ property, verdict, reason: values.text("reason"), supersedes: replaced })
      }
    >
      <div role="group" aria-label="Ruling" className="flex flex-wrap gap-2">
        {Object.entries(RULINGS).map(([key, ruling]) => (
          <Button
            key={key}
            className="flex-1"
            shortcut={key.toUpperCase()}
            variant={ruling === verdict ? LOOK[ruling] : "secondary"}
            aria-pressed={ruling === verdict}
            onClick={() => choose(ruling)}
          >
            {humanize(ruling)}
          </Button>
        ))}
      </div>
      <Field label="Reason" hint="Shift+Enter starts a new line. Escape leaves the box.">
        <Textarea ref={reason} name="reason" required onKeyDown={onKeyDown} />
      </Field>
    </Form>
  );
}
