/** Each screen's address, with `*` for a name or an id, and the part of the manual that explains it. */
export const SCREENS: Record<string, string> = {
  "/": "guides/measure-a-judge.md",
  "/account": "people.md#passwords",
  "/import": "import.md",
  "/import/*": "import.md",
  "/inbox": "monitoring.md#notifications",
  "/ledger": "ledger.md",
  "/motions": "governance.md",
  "/motions/*": "guides/hand-over.md#3-vote",
  "/new-task": "paa.md#declaring-a-task",
  "/review": "reviewing.md",
  "/review/history/*": "reviewing.md",
  "/review/label": "reviewing.md",
  "/settings": "guides/run-it-for-a-team.md",
  "/settings/endpoints": "endpoints.md",
  "/settings/jobs": "monitoring.md#background-jobs",
  "/settings/keys": "people.md#keys",
  "/settings/people": "people.md#roles",
  "/settings/retention": "operations.md#erasure-and-retention",
  "/settings/webhooks": "monitoring.md#notifications",
  "/tasks/*": "calibration.md",
  "/tasks/*/agreement": "reviewing.md",
  "/tasks/*/agreement/disputes": "reviewing.md#hard-cases",
  "/tasks/*/cases": "error-analysis.md#the-case-browser",
  "/tasks/*/cases/*": "error-analysis.md",
  "/tasks/*/compare": "monitoring.md",
  "/tasks/*/drift": "monitoring.md",
  "/tasks/*/evaluators": "evaluators.md",
  "/tasks/*/evaluators/*": "guides/build-a-judge.md#4-read-its-mistakes",
  "/tasks/*/evaluators/new": "guides/build-a-judge.md#3-write-a-first-draft",
  "/tasks/*/evaluators/rubrics": "evaluators.md#rubrics",
  "/tasks/*/evaluators/rubrics/*": "evaluators.md#rubrics",
  "/tasks/*/failure-modes": "error-analysis.md",
  "/tasks/*/governance": "guides/hand-over.md",
  "/tasks/*/judges/*": "calibration.md",
  "/tasks/*/releases": "releases.md",
  "/tasks/*/releases/edit": "releases.md",
  "/tasks/*/releases/suites/*": "releases.md",
  "/tasks/*/samples": "samples.md",
  "/tasks/*/settings": "paa.md",
  "/tasks/*/workers": "calibration.md",
};

const wildcards = (screen: string) => screen.split("*").length;

/** The link, relative to docs/, for the screen at this address. A fixed word such as `new` goes before `*`. */
export function manualPageFor(pathname: string): string {
  const [screen] = Object.keys(SCREENS)
    .filter((it) => new RegExp(`^${it.replaceAll("*", "[^/]+")}$`).test(pathname))
    .sort((a, b) => wildcards(a) - wildcards(b));
  return screen ? SCREENS[screen]! : "README.md";
}
