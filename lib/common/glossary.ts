/** Each term of art, for the screens to explain where it shows. The manual's glossary is written from this. */
export const GLOSSARY = {
  abstained: {
    name: "Abstained",
    meaning:
      "The judge said that it could not tell. That is never a pass, and it is left out of both rates. A judge that abstains or errs too often cannot meet the bar.",
  },
  action: {
    name: "Action",
    meaning: "What happens if a case goes through, such as sending a reply or paying a refund. Your code performs it.",
  },
  advisory: { name: "Advisory", meaning: "Its verdicts are recorded and measured, and stop nothing." },
  agreement: {
    name: "Agreement",
    meaning:
      "How often people who labelled the same case gave the same answer, beyond what chance would give. 1 is always, and 0 is no better than chance.",
  },
  bar: {
    name: "Bar",
    meaning: "The least that a rate must reach. A task's owner sets it, and it is 80% for both rates unless changed.",
  },
  blocking: {
    name: "Blocking",
    meaning: "It has the authority to stop an action by failing the case. A judge gains that only through a handoff.",
  },
  calibrationAge: {
    name: "Calibration age",
    meaning:
      "How long ago the judge was last checked against enough labels. A few new labels do not renew it. Past the task's limit the judge is stale.",
  },
  cascade: {
    name: "Cascade",
    meaning: "A cheap judge decides the cases that it is sure of, and passes the rest to a dear one.",
  },
  case: { name: "Case", meaning: "One piece of the worker's work, with its input and its output." },
  class: {
    name: "Class",
    meaning: "A kind of case, such as billing. A judge can look good overall and fail one class, so each is measured.",
  },
  classifier: {
    name: "Classifier",
    meaning:
      "A small model that learns from labels which words go with failure. It answers at once, at little or no cost.",
  },
  dispute: {
    name: "Dispute",
    meaning:
      "A case on which people disagreed, or which no one could judge. It has no gold until an owner rules on it.",
  },
  drift: {
    name: "Drift",
    meaning:
      "A judge that once met the bar has fallen, by more than bad luck explains. From then on only later labels count for it.",
  },
  eValue: {
    name: "E-value",
    meaning:
      "The weight of the evidence for a claim, which stays honest however often you look. 20 is proof enough: a false claim gets there at most one time in 20.",
  },
  epistemicStatus: {
    name: "Epistemic status",
    meaning:
      "Whether an evaluator's answer is taken as the truth (ground truth) or as a stand-in for it (proxy). Only people's ground truth can earn a judge authority.",
  },
  evaluator: { name: "Evaluator", meaning: "Whatever gives verdicts: a judge, an exact check or people." },
  exactCheck: {
    name: "Exact check",
    meaning: "A rule in code, such as “the output is valid JSON”. Any failure counts, and it needs no labels.",
  },
  fallback: {
    name: "Fallback",
    meaning:
      "Taking a judge's authority away at once. The judge before it returns if that one still meets the bar, and otherwise people decide.",
  },
  fresh: {
    name: "Fresh labels",
    meaning:
      "Labels that the judge's author could not have tuned it to: given after it was registered, imported with it, or held out.",
  },
  gate: {
    name: "Gate",
    meaning: "What your code asks before an action. It answers allow, block, or hold until a person decides.",
  },
  gold: { name: "Gold", meaning: "People's settled answer on a case, against which judges are measured." },
  group: {
    name: "Group",
    meaning:
      "Cases that are not independent, such as five answers to one question. They say less than five separate cases, so intervals are wider.",
  },
  handPicked: {
    name: "Hand-picked labels",
    meaning:
      "Labels on cases that someone chose. Such cases are not typical, so they help to build a judge and count toward no rate.",
  },
  handoff: {
    name: "Handoff",
    meaning: "The decision that gives a judge the authority to stop actions, in place of people or of another judge.",
  },
  heldOut: {
    name: "Held-out labels",
    meaning: "Labels that are sealed from view and show only in totals, so that they can test any number of versions.",
  },
  interval: {
    name: "Interval",
    meaning:
      "The range in which the true rate probably lies, given the labels so far. It holds the truth 19 times in 20, and narrows with more labels.",
  },
  judge: { name: "Judge", meaning: "A model that passes or fails cases: an LLM with a prompt, or a classifier." },
  label: { name: "Label", meaning: "One person's answer on one case, given without seeing any judge's verdict." },
  ledger: {
    name: "Ledger",
    meaning:
      "The record of every change to a task. Each entry holds the hash of the one before, so an edit would show.",
  },
  motion: {
    name: "Motion",
    meaning:
      "A request for more power, with its evidence frozen, on which governors vote. Once it has ended it is a decision.",
  },
  passRate: {
    name: "True pass rate",
    meaning: "The share of the work that people would pass, estimated from labels on randomly drawn cases.",
  },
  placement: {
    name: "Placement",
    meaning:
      "When an evaluator's verdict is needed: before the action (blocking), just after it (async), or some time later (offline).",
  },
  position: {
    name: "Position",
    meaning:
      "How much a task may do alone: people do the work (manual), a person approves each case (hitl), a person watches (hotl), or it is autonomous.",
  },
  property: { name: "Property", meaning: "What is judged, such as correctness or tone." },
  rubric: { name: "Rubric", meaning: "The written criteria by which people and judges decide a property." },
  rung: {
    name: "Rung",
    meaning:
      "The kind of probe that an evaluator is, from 0 to 7. Each rung leaves something open even when it is green.",
  },
  sample: {
    name: "Sample",
    meaning: "Cases drawn at random for people to label. Only labels on such cases count toward a rate.",
  },
  scope: { name: "Scope", meaning: "A part of a task, such as one market, that earns its autonomy separately." },
  shadow: { name: "Shadow", meaning: "A trial run of a task: the gate answers as usual, and nothing is enforced." },
  status: {
    name: "Status",
    meaning:
      "A judge meets the bar when both rates are shown to be over it, and is below it when one is clearly under or it has drifted. Otherwise it has too few labels (uncalibrated), old ones (stale), or needs more to tell (inconclusive).",
  },
  stratum: {
    name: "Stratum",
    meaning:
      "The cases on which the judges gave the same verdicts. A sample takes more from the rare ones, and rates are weighted to undo that.",
  },
  suite: { name: "Suite", meaning: "Written scenarios that a new version of the worker must pass before its release." },
  suspended: {
    name: "Suspended",
    meaning:
      "A blocking judge that turned stale or fell below the bar. People decide its cases until a motion lifts that.",
  },
  task: { name: "Task", meaning: "One kind of work that is judged and governed, such as drafting support replies." },
  tnr: {
    name: "Passes good work (TNR)",
    meaning: "Of the cases that people passed, the share that the judge passed too. The rest are false alarms.",
  },
  tpr: {
    name: "Catches failures (TPR)",
    meaning: "Of the cases that people failed, the share that the judge failed too. The rest get past it.",
  },
  verdict: { name: "Verdict", meaning: "An evaluator's answer on a case: pass, fail, abstained or error." },
  worker: { name: "Worker", meaning: "Whatever does the work: a model, an agent or a version of a prompt." },
} satisfies Record<string, { name: string; meaning: string }>;

export type TermId = keyof typeof GLOSSARY;
