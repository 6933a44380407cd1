import { Table } from "@/components/ui/table";
import { changedFields, fieldOf, showSetting } from "@/lib/rules/policy-fields";
import type { Policy, PolicyChange } from "@/lib/schemas/policy";

export function PolicyChangeTable({ policy, change }: { policy: Policy; change: PolicyChange }) {
  const value = (header: string, of: Policy, className: string) => ({
    header,
    className,
    align: "right" as const,
    cell: (name: keyof Policy) => showSetting(of, name),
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
