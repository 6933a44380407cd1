import { Fragment, type ReactNode } from "react";

/** Terms beside their values. A term with no value is left out. */
export function DescriptionList({ items }: { items: readonly { term: ReactNode; value: ReactNode }[] }) {
  return (
    <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] items-baseline gap-x-6 gap-y-2">
      {items.map(
        ({ term, value }, index) =>
          value != null &&
          value !== false && (
            <Fragment key={index}>
              <dt className="text-muted">{term}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
