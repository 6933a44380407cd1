"use client";

import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { Button, type ButtonProps } from "./button";
import { ErrorNotice } from "./error-notice";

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

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  onSubmit: (values: FormValues) => void;
  /** The mutation that the form runs: its error shows above the buttons, and it cannot be sent twice. */
  mutation?: { error: Error | null; isPending: boolean };
  /** The submit button's words. Leave it out to bring your own. */
  submit?: string;
  submitProps?: ButtonProps;
  /** Buttons beside the submit button. */
  secondary?: ReactNode;
}

export function Form({ onSubmit, mutation, submit, submitProps, secondary, className, children, ...props }: FormProps) {
  return (
    <form
      // Sent before its script has loaded, a GET form would put what was typed into the address.
      method="post"
      className={clsx("space-y-4", className)}
      onSubmit={(event) => {
        event.preventDefault();
        // React bubbles through portals, so a dialog's form would also submit the form that opened it.
        event.stopPropagation();
        if (!mutation?.isPending) onSubmit(read(event.currentTarget, (event.nativeEvent as SubmitEvent).submitter));
      }}
      {...props}
    >
      {children}
      <ErrorNotice error={mutation?.error} />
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
