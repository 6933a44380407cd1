"use client";

import { useState } from "react";
import { Checkbox, RadioCards } from "@/components/ui/choice";
import { Field, Input, Textarea } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form";
import type { CheckMethod } from "@/lib/schemas/method";
import type { Lane, NewMethod } from "./method-screen";

export const CHECKS: Record<CheckMethod["kind"], { label: string; description: string }> = {
  equals: { label: "Equals", description: "It is exactly some text, or the case's reference." },
  contains: { label: "Contains", description: "It holds some text, or the case's reference." },
  regex: { label: "Regular expression", description: "It matches a pattern, or must not." },
  "json-schema": { label: "JSON Schema", description: "It is JSON of a given shape." },
  bounds: { label: "Numeric bounds", description: "It is a number in a range." },
  "allow-list": { label: "Allow list", description: "It, or each item of it, is one of some values." },
  "deny-list": { label: "Deny list", description: "It holds none of some phrases." },
};

type Kind = CheckMethod["kind"];
const KINDS = Object.entries(CHECKS).map(([value, words]) => ({ value: value as Kind, ...words }));

function readSchema(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`The schema is not JSON. ${(error as Error).message}`);
  }
}

export function readCheck(values: FormValues): NewMethod {
  const literal = (name: string) => values.raw(name) || undefined;
  const flag = (name: string) => values.checked(name) || undefined;
  const [evidenceRef, field, ignoreCase] = [literal("evidenceRef"), literal("field"), flag("ignoreCase")];
  const kind =
    values.oneOf(
      "kind",
      KINDS.map(({ value }) => value),
    ) ?? "equals";
  switch (kind) {
    case "equals":
    case "contains":
      return { kind, evidenceRef, field, value: literal("value"), ignoreCase };
    case "regex":
      return { kind, evidenceRef, field, pattern: values.raw("pattern"), forbid: flag("forbid"), ignoreCase };
    case "json-schema":
      return { kind, evidenceRef, field, schema: readSchema(values.raw("schema")) };
    case "bounds":
      return { kind, evidenceRef, field, min: values.number("min"), max: values.number("max") };
    case "allow-list":
    case "deny-list": {
      const lines = values.raw("values").split(/\r?\n/);
      return { kind, evidenceRef, field, values: lines.filter((line) => line.trim()), ignoreCase };
    }
  }
}

function KindFields({ check }: { check: Partial<CheckMethod> }) {
  switch (check.kind) {
    case "equals":
    case "contains":
      return (
        <Field label="Text" optional hint="Leave it empty to use each case's reference.">
          <Textarea name="value" rows={2} mono defaultValue={check.value} />
        </Field>
      );
    case "regex":
      return (
        <>
          <Field label="Pattern" hint="RE2 syntax, which runs in linear time: no look-around, no back-references.">
            <Input name="pattern" className="font-mono" autoComplete="off" defaultValue={check.pattern} required />
          </Field>
          <Checkbox name="forbid" label="A match fails the case" defaultChecked={check.forbid} />
        </>
      );
    case "json-schema":
      return (
        <Field label="Schema" hint="Work that is not JSON fails.">
          <Textarea name="schema" rows={10} mono defaultValue={JSON.stringify(check.schema, null, 2)} required />
        </Field>
      );
    case "bounds":
      return (
        <div className="grid grid-cols-2 gap-4">
          <Field label="At least" optional>
            <Input name="min" type="number" step="any" defaultValue={check.min} />
          </Field>
          <Field label="At most" optional>
            <Input name="max" type="number" step="any" defaultValue={check.max} />
          </Field>
        </div>
      );
    case "allow-list":
    case "deny-list":
      return (
        <Field label="Values" hint="One a line.">
          <Textarea name="values" rows={6} mono defaultValue={check.values?.join("\n")} required />
        </Field>
      );
  }
}

export function CheckFields({ lane, from }: { lane: Lane; from?: CheckMethod }) {
  const outcome = lane.target === "outcome";
  const [kind, setKind] = useState<Kind>(from?.kind ?? "equals");
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field
          label="Evidence item"
          optional={!outcome}
          hint={
            outcome
              ? "The ref of the item that records what happened. Without it on a case, the check abstains."
              : "The ref of an item to read. By default it reads the output."
          }
        >
          <Input name="evidenceRef" autoComplete="off" defaultValue={from?.evidenceRef} required={outcome} />
        </Field>
        <Field label="Field" optional hint="To read one field of JSON, its pointer.">
          <Input name="field" autoComplete="off" placeholder="/refund/amount" defaultValue={from?.field} />
        </Field>
      </div>
      <RadioCards
        name="kind"
        label="It passes when"
        className="sm:grid-cols-2 xl:grid-cols-4"
        options={KINDS}
        value={kind}
        onChange={setKind}
      />
      <KindFields key={kind} check={from?.kind === kind ? from : { kind }} />
      {kind !== "json-schema" && kind !== "bounds" && (
        <Checkbox
          name="ignoreCase"
          label="Ignore letter case"
          defaultChecked={from && "ignoreCase" in from && from.ignoreCase}
        />
      )}
    </>
  );
}
