/** Each screen's address, with `*` for a name or an id, and the part of the manual that explains it. */
export const SCREENS: Record<string, string> = {
  "/": "monitoring.md#home",
  "/account": "people.md#passwords",
  "/import": "import.md",
  "/import/*": "import.md",
  "/inbox": "monitoring.md#notifications",
  "/ledger": "ledger.md",
  "/motions": "governance.md#the-life-of-a-motion",
  "/motions/*": "guides/hand-over.md#3-vote",
  "/new-task": "paa.md#declaring-a-task",
  "/review": "reviewing.md",
  "/review/history/*": "reviewing.md",
  "/review/label": "reviewing.md#keys",
  "/settings": "guides/run-it-for-a-team.md",
  "/settings/endpoints": "evaluators.md#model-endpoints",
  "/settings/jobs": "operations.md#background-jobs",
  "/settings/keys": "people.md#keys",
  "/settings/people": "people.md#roles",
  "/settings/retention": "operations.md#erasure-and-retention",
  "/settings/webhooks": "monitoring.md#webhooks",
  "/tasks/*": "calibration.md",
  "/tasks/*/agreement": "reviewing.md#agreement",
  "/tasks/*/agreement/disputes": "reviewing.md#ruling-on-disputes",
  "/tasks/*/cases": "error-analysis.md#the-case-browser",
  "/tasks/*/cases/*": "error-analysis.md#notes-and-tags",
  "/tasks/*/compare": "calibration.md#comparing-judges",
  "/tasks/*/drift": "monitoring.md#the-drift-page",
  "/tasks/*/evaluators": "evaluators.md",
  "/tasks/*/evaluators/*": "guides/build-a-judge.md#4-read-its-mistakes",
  "/tasks/*/evaluators/new": "guides/build-a-judge.md#3-write-a-first-draft",
  "/tasks/*/evaluators/rubrics": "evaluators.md#rubrics",
  "/tasks/*/evaluators/rubrics/*": "evaluators.md#rubrics",
  "/tasks/*/failure-modes": "error-analysis.md#failure-modes",
  "/tasks/*/governance": "guides/hand-over.md",
  "/tasks/*/judges/*": "guides/measure-a-judge.md#4-find-where-it-goes-wrong",
  "/tasks/*/releases": "releases.md",
  "/tasks/*/releases/edit": "releases.md",
  "/tasks/*/releases/suites/*": "releases.md",
  "/tasks/*/samples": "samples.md",
  "/tasks/*/settings": "calibration.md#policy",
  "/tasks/*/workers": "calibration.md#comparing-workers",
};

const wildcards = (screen: string) => screen.split("*").length;

/** The link, relative to docs/, for the screen at this address. A fixed word such as `new` goes before `*`. */
export function manualPageFor(pathname: string): string {
  const [screen] = Object.keys(SCREENS)
    .filter((it) => new RegExp(`^${it.replaceAll("*", "[^/]+")}$`).test(pathname))
    .sort((a, b) => wildcards(a) - wildcards(b));
  return screen ? SCREENS[screen]! : "README.md";
}
