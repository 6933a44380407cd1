"use client";

import clsx from "clsx";
import { useId, type ComponentProps, type ReactNode } from "react";

export function Checkbox({
  label,
  hint,
  className,
  ...props
}: ComponentProps<"input"> & { label: ReactNode; hint?: ReactNode }) {
  const id = useId();
  return (
    <div className={clsx("flex gap-2.5", className)}>
      <input
        id={id}
        type="checkbox"
        aria-describedby={hint ? `${id}-hint` : undefined}
        className="mt-0.5 size-4 shrink-0"
        {...props}
      />
      <div className="min-w-0">
        <label htmlFor={id} className="block wrap-anywhere">
          {label}
        </label>
        {hint && (
          <p id={`${id}-hint`} className="text-muted text-xs">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}

/** Names a group of checkboxes or other controls. */
export function Fieldset({ label, hint, children }: { label: ReactNode; hint?: ReactNode; children: ReactNode }) {
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="font-medium">{label}</legend>
      {children}
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </fieldset>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  options: readonly { value: Value; label: ReactNode; description?: ReactNode; disabled?: boolean }[];
  value: Value | null | undefined;
  onChange: (value: Value) => void;
  name?: string;
  className?: string;
}

function useRadio<Value extends string>({ name, value, onChange }: ChoiceProps<Value>) {
  const id = useId();
  return (option: { value: Value; disabled?: boolean }) => ({
    type: "radio",
    name: name ?? id,
    value: option.value,
    disabled: option.disabled,
    checked: option.value === value,
    onChange: () => onChange(option.value),
  });
}

/** A choice whose options each need a sentence. `className` sets the grid's columns. */
export function RadioCards<Value extends string>(props: ChoiceProps<Value>) {
  const radio = useRadio(props);
  return (
    <Fieldset label={props.label}>
      <div className={clsx("grid gap-2", props.className)}>
        {props.options.map((option) => (
          <label
            key={option.value}
            className="bg-surface hover:border-line-strong has-checked:border-accent has-checked:bg-accent-soft flex cursor-pointer gap-2.5 rounded-lg border px-3 py-2.5 transition-colors has-disabled:cursor-not-allowed has-disabled:opacity-60"
          >
            <input {...radio(option)} className="mt-[3px] size-3.5 shrink-0" />
            <span className="min-w-0">
              <span className="block font-medium break-words">{option.label}</span>
              {option.description && <span className="text-muted block text-xs">{option.description}</span>}
            </span>
          </label>
        ))}
      </div>
    </Fieldset>
  );
}

/** A compact switch between a few views. Only a screen reader hears the label. */
export function Segmented<Value extends string>(props: ChoiceProps<Value>) {
  const radio = useRadio(props);
  return (
    <div
      role="radiogroup"
      aria-label={props.label}
      className={clsx(
        "bg-subtle inline-flex max-w-full overflow-x-auto rounded-lg border p-0.5 align-top print:hidden",
        props.className,
      )}
    >
      {props.options.map((option) => (
        <label
          key={option.value}
          className="text-muted hover:text-fg has-checked:bg-surface has-checked:text-fg has-checked:shadow-card has-checked:ring-line outline-accent relative flex h-7.5 items-center gap-1.5 rounded-md px-2.5 font-medium whitespace-nowrap has-checked:ring has-focus-visible:outline-2 has-disabled:opacity-50 sm:h-6.5"
        >
          <input {...radio(option)} className="absolute inset-0 size-full cursor-pointer opacity-0" />
          {option.label}
        </label>
      ))}
    </div>
  );
}
