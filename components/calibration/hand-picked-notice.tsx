"use client";

import { Shuffle } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Term } from "@/components/ui/term";
import { formatCount, humanize, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { casesLink } from "@/lib/queries/case-links";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";

/** Labels that are in no rate: that they are there, why they do not count, and how to get some that do. */
export function HandPickedNotice({ task }: { task: string }) {
  const can = useCan();
  const properties = useApiQuery("GET /tasks/{task}/hand-picked", can("gold.read") ? { task } : null).data?.properties;
  return properties?.map(({ property, cases, fails }) => {
    const open = (gold: string, count: number) => casesLink(task, { property, gold, handPicked: true }, count);
    const draw = (
      <ButtonLink
        size="sm"
        icon={Shuffle}
        href={withQuery(taskPath(task, "samples"), { draw: 1, property, size: 100 })}
      >
        Draw a random sample
      </ButtonLink>
    );
    return (
      <Notice
        key={property}
        title={
          <>
            <Link className="link" href={open("settled", cases)}>
              {plural(cases, "labelled case")}
            </Link>{" "}
            {cases === 1 ? "was" : "were"} <Term id="handPicked">hand-picked</Term>, and{" "}
            {cases === 1 ? "counts" : "count"} toward no rate
            {properties.length > 1 && ` of ${humanize(property).toLowerCase()}`}
          </>
        }
        action={can("samples.draw") && draw}
      >
        People failed{" "}
        <Link className="link" href={open("fail", fails)}>
          {formatCount(fails)}
        </Link>{" "}
        of them. Cases that someone chose are not typical of the work, so a rate from them would mislead. Use them to
        find failures and to build a judge. For rates, label a random sample: where it draws one of these, the label is
        reused.
      </Notice>
    );
  });
}
