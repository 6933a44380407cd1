"use client";

import clsx from "clsx";
import { useLayoutEffect, useRef, useState, type ComponentProps, type ReactNode } from "react";
import { Button, type ButtonProps } from "./button";
import { ErrorNotice, faultsOf } from "./error-notice";
import { controlAt, FieldFaults } from "./field-faults";

/** What was typed into a form's named controls. */
export interface FormValues {
  /** Trimmed, and empty when the control is. */
  text(name: string): string;
  /** Exactly as typed, as a password must be. */
  raw(name: string): string;
  number(name: string): number | undefined;
  checked(name: string): boolean;
  all(name: string): string[];
  /** The choice of a select or of radio buttons, if it is one of the options. */
  oneOf<Option extends string>(name: string, options: readonly Option[]): Option | undefined;
}

export const linesOf = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

function read(form: HTMLFormElement, submitter: HTMLElement | null): FormValues {
  const data = new FormData(form, submitter);
  const raw = (name: string) => String(data.get(name) ?? "");
  return {
    raw,
    text: (name) => raw(name).trim(),
    number: (name) => (raw(name).trim() === "" ? undefined : Number(raw(name))),
    checked: (name) => data.has(name),
    all: (name) => data.getAll(name).map(String),
    oneOf: (name, options) => options.find((option) => option === raw(name)),
  };
}

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit" | "ref"> {
  onSubmit: (values: FormValues) => void;
  /** The mutation that the form runs: its faults show at their fields, or else above the buttons. It cannot be sent twice. */
  mutation?: { error: Error | null; isPending: boolean };
  /** The submit button's words. Leave it out to bring your own. */
  submit?: string;
  submitProps?: ButtonProps;
  /** Buttons beside the submit button. */
  secondary?: ReactNode;
}

const NONE_PLACED = { messages: new Map<string, string>(), all: false };

/** Finds the field of each fault in an error, and moves to the first. A field's fault goes once it is edited. */
function usePlacedFaults(error: Error | null | undefined) {
  const form = useRef<HTMLFormElement>(null);
  const [placed, setPlaced] = useState(NONE_PLACED);
  useLayoutEffect(() => {
    const faults = faultsOf(error);
    const found = faults.flatMap(({ path = "", message }) => {
      const control = controlAt(form.current!, path);
      return control ? { control, message } : [];
    });
    found[0]?.control.focus();
    const messages = new Map(found.toReversed().map(({ control, message }) => [control.id, message]));
    setPlaced(found.length ? { messages, all: found.length === faults.length } : NONE_PLACED);
  }, [error]);
  function clear(id: string) {
    const messages = new Map(placed.messages);
    if (messages.delete(id)) setPlaced({ ...placed, messages });
  }
  return { form, ...placed, clear };
}

export function Form({ onSubmit, mutation, submit, submitProps, secondary, className, children, ...props }: FormProps) {
  const { form, messages, all, clear } = usePlacedFaults(mutation?.error);
  return (
    <form
      ref={form}
      // Sent before its script has loaded, a GET form would put what was typed into the address.
      method="post"
      className={clsx("space-y-4", className)}
      onInput={({ target }) => clear((target as Element).id)}
      // A quick server has answered the first click of a double click before the second lands.
      onClick={(event) =>
        event.detail > 1 && (event.target as Element).closest("[type=submit]") && event.preventDefault()
      }
      onSubmit={(event) => {
        event.preventDefault();
        // React bubbles through portals, so a dialog's form would also submit the form that opened it.
        event.stopPropagation();
        if (!mutation?.isPending) onSubmit(read(event.currentTarget, (event.nativeEvent as SubmitEvent).submitter));
      }}
      {...props}
    >
      <FieldFaults value={messages}>{children}</FieldFaults>
      {!all && <ErrorNotice error={mutation?.error} />}
      {submit && (
        <div className="flex flex-wrap justify-end gap-2 pt-1">
          {secondary}
          <Button type="submit" variant="primary" pending={mutation?.isPending} {...submitProps}>
            {submit}
          </Button>
        </div>
      )}
    </form>
  );
}
