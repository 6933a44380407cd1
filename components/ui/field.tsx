"use client";

import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { createContext, use, useId, type ComponentProps, type ReactNode } from "react";
import { FieldFaults } from "./field-faults";

const ControlProps = createContext<{
  id?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
  "data-field"?: true;
}>({});

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  optional?: boolean;
  className?: string;
  children: ReactNode;
}

/** Ties a label, a hint and an error to the one Input, Textarea or Select inside it. Its Form supplies the server's error. */
export function Field({ label, hint, error: ownError, optional, className, children }: FieldProps) {
  const id = useId();
  const fault = use(FieldFaults).get(id);
  const error = ownError || fault;
  const note = error || hint;
  return (
    <div className={clsx("min-w-0 space-y-1.5", className)}>
      <div className="flex items-baseline justify-between gap-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-muted text-xs">Optional</span>}
      </div>
      <ControlProps
        value={{ id, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": !!error, "data-field": true }}
      >
        {children}
      </ControlProps>
      {note && (
        <p id={`${id}-note`} role={fault && "alert"} className={clsx("text-xs", error ? "text-bad" : "text-muted")}>
          {note}
        </p>
      )}
    </div>
  );
}

// Under 16px, a phone zooms in on the control that has focus.
const CONTROL =
  "rounded-md border border-line-strong bg-surface px-2.5 text-fg shadow-card -outline-offset-1 placeholder:text-muted/80 disabled:bg-subtle disabled:text-muted aria-invalid:border-bad pointer-coarse:text-[1rem]";

/** Controls fill their place unless given a width. */
const width = (className = "") => clsx(!/(^| )w-/.test(className) && "w-full", className);

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input {...use(ControlProps)} className={clsx(CONTROL, "h-9 sm:h-8", width(className))} {...props} />;
}

export function Textarea({ className, mono, ...props }: ComponentProps<"textarea"> & { mono?: boolean }) {
  return (
    <textarea
      {...use(ControlProps)}
      rows={3}
      spellCheck={!mono}
      className={clsx(CONTROL, "block py-1.5", mono && "font-mono text-xs leading-5", width(className))}
      {...props}
    />
  );
}

/** What an Input with `list={id}` offers. */
export const Suggestions = ({ id, values }: { id: string; values: string[] }) => (
  <datalist id={id}>
    {values.map((value) => (
      <option key={value} value={value} />
    ))}
  </datalist>
);

export type Option = string | { value: string; label: string };

/** The browser's own select, which a phone and a keyboard already know. */
export function Select({
  options = [],
  className,
  children,
  ...props
}: ComponentProps<"select"> & { options?: readonly Option[] }) {
  return (
    <span className={clsx("relative inline-block max-w-full align-top", width(className))}>
      <select
        {...use(ControlProps)}
        className={clsx(CONTROL, "h-9 w-full appearance-none truncate pr-8 sm:h-8")}
        {...props}
      >
        {children}
        {options.map((option) => {
          const { value, label } = typeof option === "string" ? { value: option, label: option } : option;
          return (
            <option key={value} value={value}>
              {label}
            </option>
          );
        })}
      </select>
      <ChevronDown aria-hidden className="text-muted pointer-events-none absolute inset-y-0 right-2 my-auto size-4" />
    </span>
  );
}
