"use client";

import { ShieldCheck } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code, CopyButton } from "@/components/ui/code";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import type { Verification } from "@/lib/schemas/ledger/audit";

/** The head, for keeping elsewhere, and the check of the chain against one that was kept. */
export function VerificationCard() {
  const head = useApiQuery("GET /ledger", { limit: 1 }).data?.head;
  const verify = useApiMutation((kept: string) => api("GET /ledger/verify", { head: kept }));
  return (
    <Card>
      <div className="grid gap-x-8 gap-y-4 lg:grid-cols-2">
        <div className="min-w-0 space-y-1.5">
          <h2 className="font-medium">The head{head && `, at entry ${head.seq}`}</h2>
          {head && (
            <div className="flex min-h-8 items-center gap-1">
              <Code className="text-xs">{head.hash}</Code>
              <CopyButton text={head.hash} label="Copy the head" />
            </div>
          )}
          <p className="text-muted text-xs">
            Keep a copy where this console&apos;s operator cannot change it. Whoever controls the database can rewrite
            the whole chain, and only a head kept elsewhere shows that.
          </p>
        </div>
        <Form mutation={verify} onSubmit={(values) => verify.mutate(values.text("head"))}>
          <Field
            label="A head that you kept"
            optional
            hint="Verifying checks every hash, and each task's state against its entries."
          >
            <div className="flex gap-2">
              <Input name="head" autoComplete="off" spellCheck={false} className="font-mono text-xs" />
              <Button type="submit" variant="primary" icon={ShieldCheck} pending={verify.isPending}>
                Verify
              </Button>
            </div>
          </Field>
        </Form>
      </div>
      {verify.data && <Outcome {...verify.data} />}
    </Card>
  );
}

function Outcome({ ok, entries, keptHeadSeq, faults }: Verification) {
  if (ok) {
    return (
      <Notice
        role="status"
        tone="good"
        className="mt-4"
        title={`The ledger verifies: ${plural(entries, "entry", "entries")}`}
      >
        {keptHeadSeq === null
          ? "The chain is whole, and the stored state is what it records."
          : `The head that you kept is entry ${keptHeadSeq}, so nothing up to it has changed since.`}
      </Notice>
    );
  }
  return (
    <Notice role="alert" tone="bad" className="mt-4" title="The ledger does not verify">
      <ul className="list-disc pl-4">
        {faults.map(({ seq, message }, at) => (
          <li key={at}>
            {message}{" "}
            {seq !== null && (
              <Link className="link" href={`/ledger?seq=${seq}`}>
                Show entry {seq}
              </Link>
            )}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
