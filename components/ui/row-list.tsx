"use client";

import clsx from "clsx";
import { Plus, Trash2 } from "lucide-react";
import { Fragment, useState, type ReactNode } from "react";
import { Button } from "./button";
import { Fieldset } from "./choice";
import { ShowMore } from "./in-batches";

interface RowListProps<Row> {
  /** `values.all(name)` gives each row's prefix, in order. A row names its controls `${prefix}.field`. */
  name: string;
  label: string;
  hint?: ReactNode;
  /** What one row is called, as in "Add a criterion". */
  noun: string;
  initial: readonly Row[];
  /** How many of those to draw at first. Each of the rest sends itself as JSON, in the one field `${prefix}.undrawn`. */
  first?: number;
  min?: number;
  max: number;
  /** The grid's columns. */
  className?: string;
  /** A row that was added here has no `row`. */
  children: (prefix: string, row: Row | undefined) => ReactNode;
}

/** Rows of a form that can be added and removed. Their controls keep their own state, so a long list stays quick. */
export function RowList<Row>({
  name,
  label,
  hint,
  noun,
  initial,
  first = Infinity,
  min = 0,
  max,
  className,
  children,
}: RowListProps<Row>) {
  const [given] = useState(initial);
  const [keys, setKeys] = useState(() => [...Array(Math.max(initial.length, min)).keys()]);
  const [drawn, setDrawn] = useState(first);
  const isUndrawn = (key: number) => key >= drawn && key < given.length;
  return (
    <Fieldset label={label}>
      {hint && <p className="text-muted -mt-1.5 max-w-3xl text-xs">{hint}</p>}
      {keys.map((key, at) =>
        isUndrawn(key) ? (
          <Fragment key={key}>
            <input type="hidden" name={name} value={`${name}.${key}`} />
            <input type="hidden" name={`${name}.${key}.undrawn`} value={JSON.stringify(given[key])} />
            {key === drawn && (
              <ShowMore left={given.length - drawn} className="flex" onClick={() => setDrawn(drawn * 5)} />
            )}
          </Fragment>
        ) : (
          <div
            key={key}
            role="group"
            aria-label={`${noun} ${at + 1}`}
            className="bg-subtle/40 flex items-start gap-1 rounded-lg border py-2.5 pr-1.5 pl-3"
          >
            <input type="hidden" name={name} value={`${name}.${key}`} />
            <div className={clsx("grid min-w-0 flex-1 gap-x-3 gap-y-2", className)}>
              {children(`${name}.${key}`, given[key])}
            </div>
            <Button
              variant="ghost"
              size="sm"
              icon={Trash2}
              aria-label={`Remove ${noun} ${at + 1}`}
              disabled={keys.length <= min}
              onClick={() => setKeys(keys.toSpliced(at, 1))}
            />
          </div>
        ),
      )}
      <Button
        size="sm"
        icon={Plus}
        disabled={keys.length >= max}
        onClick={() => setKeys([...keys, Math.max(given.length, ...keys) + 1])}
      >
        Add {/^[aeiou]/.test(noun) ? "an" : "a"} {noun}
      </Button>
    </Fieldset>
  );
}
