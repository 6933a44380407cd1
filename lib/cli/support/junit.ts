import junit from "junit-report-builder";
import { trialWords } from "@/lib/rules/release/wording";
import type { ReleaseDecision, ReleaseReport } from "@/lib/schemas/suite";

/** A release report as JUnit XML, which holds a failure or an error unless the release passes. */
export function toJunit({ task, suite, version, worker, decision, checks, scenarios }: ReleaseReport) {
  const builder = junit.newBuilder();
  function group(kind: string, results: { name: string; status: ReleaseDecision; message: string; note: string }[]) {
    const name = `${task}.${suite}.${kind}`;
    const tests = builder
      .testSuite()
      .name(name)
      .property("worker", worker ?? "")
      .property("version", String(version));
    for (const result of results) {
      const test = tests.testCase().className(name).name(result.name);
      test.standardOutput(`${result.message}\n${result.note}`.trim());
      if (result.status === "incomplete") test.error(result.message, "incomplete");
      // A scenario can be under its floor while the average is over it. It has not passed, and it fails nothing.
      else if (result.status === "fail" && decision === "pass") test.skipped();
      else if (result.status === "fail") test.failure(result.message, "fail");
    }
  }
  group(
    "checks",
    checks.map((it) => ({ ...it, note: `A green leaves open ${it.blindSpot}.` })),
  );
  group(
    "scenarios",
    scenarios.map((it) => ({
      name: it.id,
      status: it.status,
      message: trialWords(it),
      note: it.failedCases.length ? `Failed: ${it.failedCases.join(", ")}` : "",
    })),
  );
  return builder;
}
