import { Notice } from "@/components/ui/notice";
import { groupBy } from "@/lib/common/collections";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { useApiQuery } from "@/lib/queries/hooks";
import type { ExampleJudge } from "@/lib/schemas/erasure";

/** Names the judges that stop once an example in their prompt is erased. `when` is null for an example that stays. */
export function StoppedJudges({ task, when }: { task: string; when: (example: ExampleJudge) => string | null }) {
  const { data } = useApiQuery("GET /tasks/{task}/example-judges", { task }, { staleTime: 0 });
  const stopped = groupBy(data?.judges.filter(when) ?? [], ({ evaluator }) => evaluator);
  if (!stopped.size) return null;
  return (
    <Notice tone="bad" role="status" title={stopped.size > 1 ? "These judges will stop" : "A judge will stop"}>
      <ul className="mb-1 wrap-anywhere">
        {[...stopped].map(([key, [first]]) => (
          <li key={key}>
            <span className="font-medium">{evaluatorName(key)}</span> stops {when(first!)}: its prompt shows case{" "}
            {first!.case} as an example.
          </li>
        ))}
      </ul>
      Without its examples it is no longer the judge that was measured. If cases wait for its verdict, each new one is
      then held for a person.
    </Notice>
  );
}
