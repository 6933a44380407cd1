import { RateBar } from "@/components/charts/rate-bar";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { DescriptionList } from "@/components/ui/description-list";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatDay, formatList, humanize, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { rateOf } from "@/lib/rules/calibration/tally";
import { countOf } from "@/lib/rules/governance/checks";
import { windowName } from "@/lib/rules/governance/window";
import { inScope, workerName } from "@/lib/rules/governance/wording";
import { evaluatorNames, propertyName } from "@/lib/rules/plain-names";
import type { FactsOf, WindowFacts } from "@/lib/schemas/motion-evidence";
import type { Decision } from "./view";

function describeWindow({ declared, from, to, cases }: WindowFacts) {
  const [first, last] = [from, to].map((day) => day && formatDay(day));
  const span = !first ? "" : first === last ? `, on ${first}` : `, from ${first} to ${last}`;
  return `${plural(cases, "case")}${span}${declared.kind === "cases" ? "" : ` (${windowName(declared)})`}`;
}

/** What people's labels say of the worker that a promotion or a swap would trust. */
export function WorkerEvidence({ motion, facts }: Decision & { facts: FactsOf<"autonomy" | "worker"> }) {
  const promotion = facts.kind === "autonomy" ? facts : null;
  const scopes = facts.kind === "autonomy" ? [facts.scope] : facts.scopes;
  const scope = scopes.length === 1 ? scopes[0] : null;
  const approved = motion.evidence.basis.workers.filter(
    (it) => scopes.includes(it.scope) && it.worker !== facts.worker,
  );
  const replaced = [...new Set(approved.map(({ worker }) => workerName(worker)))];
  const href = (property: string) =>
    withQuery(taskPath(motion.task, "cases"), { property, worker: facts.worker, scope, counted: true });
  const tests = facts.kind === "autonomy" ? [facts] : (facts.passRates ?? []);
  const overall = facts.kind === "worker" && !tests.length ? facts.gold : [];
  const rates = [
    ...overall.map(({ property, all }) => ({ property, tally: all, where: "", linked: true })),
    ...tests.flatMap(({ scope: own, gold, guards, since }) => {
      const where = scopes.length > 1 ? inScope(own) : "";
      return gold.flatMap(({ property, all, window }) => [
        { property, tally: all, where, linked: !where && !guards?.length && !since },
        { property, tally: window, where: `${where} in the window`, linked: false },
      ]);
    }),
  ];
  const guards = [...new Set(tests.flatMap((it) => it.guards ?? []))];
  return (
    <Card title={`What people say of ${workerName(facts.worker)}`} className="break-inside-avoid">
      <div className="mb-4 grid gap-x-8 gap-y-3 sm:grid-cols-2">
        {rates.map(({ property, tally, where, linked }) => (
          <RateBar
            key={property + where}
            label={`People pass on ${propertyName(property)}: ${plural(countOf(tally), "label")}${where}`}
            rate={rateOf(tally)}
            bar={tests.length ? motion.evidence.basis.policy.minPassRate : undefined}
            href={linked ? href(property) : undefined}
          />
        ))}
      </div>
      <DescriptionList
        items={[
          { term: "It replaces", value: replaced.length > 0 && formatList(replaced) },
          { term: "What counts", value: guards.length > 0 && `The cases that ${evaluatorNames(guards)} passed` },
          { term: "The window", value: promotion && describeWindow(promotion.window) },
          ...(promotion?.exactChecks ?? []).map(({ key, pass, fail }) => ({
            term: evaluatorName(key),
            value: `Passed ${formatCount(pass)} and failed ${formatCount(fail)} in the window`,
          })),
          ...(facts.suite?.runs ?? []).map(({ suite, version, decision, sha256 }) => ({
            term: `Suite ${suite}, version ${version}`,
            value: (
              <>
                {humanize(decision)} <Code className="text-xs">{sha256}</Code>
              </>
            ),
          })),
        ]}
      />
    </Card>
  );
}
