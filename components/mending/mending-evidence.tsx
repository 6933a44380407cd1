import Link from "next/link";
import { Card } from "@/components/ui/card";
import type { FactsOf } from "@/lib/schemas/motion-evidence";
import { Sentences } from "./mending-dialog";

/** For the page of a motion to mend: what it costs, beyond what it is for. */
export function MendingEvidence({ facts: { lostWork, decisions } }: { facts: FactsOf<"mend"> }) {
  return (
    <>
      {lostWork.length > 0 && (
        <Card title="Other work that would be lost with it">
          <Sentences items={lostWork} />
        </Card>
      )}
      {decisions.length > 0 && (
        <Card title="Decisions that cited what it removes" description="They stand, and their evidence stays frozen.">
          <ul className="flex flex-wrap gap-x-4">
            {decisions.map((id) => (
              <li key={id}>
                <Link className="link" href={`/motions/${id}`}>
                  Motion {id}
                </Link>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
