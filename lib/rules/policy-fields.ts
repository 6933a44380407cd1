import type { Policy, PolicyChange } from "@/lib/schemas/policy";

export type NumberField = Exclude<keyof Policy, "freshGold" | "groupBy" | "owner">;

interface FieldSpec {
  name: NumberField;
  label: string;
  hint: string;
  unit?: "%" | "days" | "hours" | "USD";
  min?: number;
  max?: number;
  optional?: boolean;
}

const POLICY_FIELDS = {
  bars: [
    {
      name: "minTpr",
      label: "Catches failures",
      unit: "%",
      min: 50,
      max: 99,
      hint: "The least TPR that a judge must prove.",
    },
    {
      name: "minTnr",
      label: "Passes good work",
      unit: "%",
      min: 50,
      max: 99,
      hint: "The least TNR that a judge must prove.",
    },
  ],
  calibration: [
    { name: "minLabels", label: "Labels needed", min: 1, hint: "With fewer, a judge is uncalibrated." },
    {
      name: "maxCalibrationAgeDays",
      label: "Stale after",
      unit: "days",
      hint: "The oldest that a calibration may be.",
    },
    {
      name: "maxAbstentionRate",
      label: "Abstention cap",
      unit: "%",
      max: 100,
      hint: "Abstentions and errors together.",
    },
    {
      name: "holdoutShare",
      label: "Kept back as a test set",
      unit: "%",
      max: 80,
      hint: "Of new labels. Lowering it reveals labels for good.",
    },
    { name: "maxAttempts", label: "Attempts", min: 1, hint: "After these, a case goes to a person." },
  ],
  governance: [
    { name: "quorum", label: "Quorum", min: 1, hint: "Governors who must approve a motion." },
    {
      name: "margin",
      label: "Handoff margin",
      unit: "%",
      max: 50,
      hint: "How much worse than the judge that it replaces a new one may be.",
    },
    {
      name: "minPassRate",
      label: "Pass rate to promote",
      unit: "%",
      max: 100,
      hint: "What a worker must prove on gold.",
    },
    {
      name: "maxEscapeRate",
      label: "Escape rate to demote",
      unit: "%",
      max: 100,
      hint: "The share of allowed cases that may fail.",
    },
    {
      name: "attributionDays",
      label: "Attribution window",
      unit: "days",
      hint: "Kept between a worker swap and a handoff.",
    },
    { name: "holdHours", label: "Holds expire after", unit: "hours", hint: "An unanswered hold then blocks." },
  ],
  ownership: [
    {
      name: "reviewCadenceDays",
      label: "Review every",
      unit: "days",
      min: 1,
      optional: true,
      hint: "An overdue review alerts.",
    },
    {
      name: "actionCostUsd",
      label: "Cost of the action",
      unit: "USD",
      optional: true,
      hint: "An evaluator that costs more alerts.",
    },
  ],
} satisfies Record<string, FieldSpec[]>;

export type PolicyGroup = keyof typeof POLICY_FIELDS;
export const fieldsOf = (group: PolicyGroup): FieldSpec[] => POLICY_FIELDS[group];
const ALL_FIELDS: FieldSpec[] = Object.values(POLICY_FIELDS).flat();

/** A policy as it is typed: percentages, and empty for none. */
export type PolicyDraft = Record<NumberField | "owner", string> & Pick<Policy, "freshGold" | "groupBy">;

/** Without the rounding, 0.07 would show as 7.000000000000001. */
const tidy = (value: number) => Number(value.toPrecision(12));

export function toDraft(policy: Policy): PolicyDraft {
  const numbers = ALL_FIELDS.map(({ name, unit }) => {
    const value = policy[name];
    return [name, value === null ? "" : String(unit === "%" ? tidy(value * 100) : value)];
  });
  return {
    ...Object.fromEntries(numbers),
    owner: policy.owner ?? "",
    freshGold: policy.freshGold,
    groupBy: policy.groupBy,
  };
}

export function fromDraft(draft: Partial<PolicyDraft>): Partial<Policy> {
  const { owner, freshGold, groupBy } = draft;
  const numbers = ALL_FIELDS.flatMap(({ name, unit }) => {
    const text = draft[name];
    if (text === undefined) return [];
    return [[name, text === "" ? null : unit === "%" ? tidy(Number(text) / 100) : Number(text)]];
  });
  return {
    ...Object.fromEntries(numbers),
    ...(owner !== undefined && { owner: owner.trim() || null }),
    ...(freshGold !== undefined && { freshGold }),
    ...(groupBy !== undefined && { groupBy }),
  };
}

/** The fields in which the edits differ from the policy. */
export function policyChange(policy: Policy, edits: Partial<PolicyDraft>): Partial<Policy> {
  return Object.fromEntries(
    Object.entries(fromDraft(edits)).filter(([name, value]) => policy[name as keyof Policy] !== value),
  );
}

const SETTINGS: { name: keyof Policy; label: string; hint: string; unit?: string }[] = [
  ...ALL_FIELDS,
  { name: "freshGold", label: "Fresh gold", hint: "A status rests on labels that the judge cannot have seen." },
  { name: "groupBy", label: "Group cases by", hint: "Cases of one group count for less than independent ones." },
  { name: "owner", label: "Owner", hint: "Who answers for this task." },
];

export const fieldOf = (name: keyof Policy) => SETTINGS.find((it) => it.name === name)!;

/** One value of a policy as people read it, with its unit. */
export function showSetting(policy: Policy, name: keyof Policy) {
  const [value, { unit }] = [toDraft(policy)[name], fieldOf(name)];
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value === "" ? "none" : `${value}${unit === "%" ? "" : " "}${unit ?? ""}`.trim();
}

export const changedFields = (policy: Policy, change: PolicyChange) =>
  (Object.keys(change) as (keyof Policy)[]).filter((field) => change[field] !== policy[field]).sort();
