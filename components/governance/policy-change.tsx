import { POLICY_FIELDS, toDraft } from "@/components/tasks/policy-fields";
import { Table } from "@/components/ui/table";
import { changedFields } from "@/lib/rules/governance/effect";
import type { Policy, PolicyChange } from "@/lib/schemas/policy";

const FIELDS: { name: string; label: string; hint: string; unit?: string }[] = [
  ...Object.values(POLICY_FIELDS).flat(),
  { name: "freshGold", label: "Fresh gold", hint: "A succession counts only labels newer than the candidate." },
  { name: "owner", label: "Owner", hint: "Who answers for this task." },
];

const fieldOf = (name: string) => FIELDS.find((it) => it.name === name)!;

function show(policy: Policy, name: keyof Policy) {
  const [value, { unit }] = [toDraft(policy)[name], fieldOf(name)];
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value === "" ? "none" : `${value}${unit === "%" ? "" : " "}${unit ?? ""}`;
}

export function PolicyChangeTable({ policy, change }: { policy: Policy; change: PolicyChange }) {
  const value = (header: string, of: Policy, className: string) => ({
    header,
    className,
    align: "right" as const,
    cell: (name: keyof Policy) => show(of, name),
  });
  const setting = (name: keyof Policy) => (
    <>
      <div className="font-medium">{fieldOf(name).label}</div>
      <div className="text-muted text-xs">{fieldOf(name).hint}</div>
    </>
  );
  return (
    <div className="rounded-lg border">
      <Table
        label="Changes to the policy"
        rows={changedFields(policy, change)}
        rowKey={(name) => name}
        columns={[
          { header: "Setting", cell: setting },
          value("Before", policy, "text-muted"),
          value("After", { ...policy, ...change }, "font-semibold"),
        ]}
      />
    </div>
  );
}
