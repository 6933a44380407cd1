"use client";

import { useState } from "react";
import { Checkbox, Fieldset, Segmented } from "@/components/ui/choice";
import { Field, Input } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form";
import { humanize } from "@/lib/common/format";
import { useMe } from "@/lib/queries/me";
import { useTasks } from "@/lib/queries/task";
import { ROLES, type Role } from "@/lib/schemas/roles";

const ROLE_HINTS: Record<Role, string> = {
  reviewer: "Labels queued cases, blind. With no other role, never sees a judge's verdict.",
  owner: "Brings data in, draws samples, edits tasks and proposes changes.",
  governor: "Approves or rejects evaluator handoffs and autonomy changes.",
  auditor: "Reads dashboards, decisions and the ledger.",
  admin: "Invites people, issues keys and looks after the console.",
};

export function RoleFields({ roles }: { roles: readonly Role[] }) {
  return (
    <Fieldset label="Roles">
      {ROLES.map((role) => (
        <Checkbox
          key={role}
          name="roles"
          value={role}
          label={humanize(role)}
          hint={ROLE_HINTS[role]}
          defaultChecked={roles.includes(role)}
        />
      ))}
    </Fieldset>
  );
}

/** Someone who is limited to some tasks is offered only those. */
export function TaskLimitFields({ tasks = null }: { tasks?: string[] | null }) {
  const own = useMe().data?.tasks;
  const existing = useTasks().data?.map(({ task }) => task) ?? [];
  const [reach, setReach] = useState(tasks || own ? "some" : "all");
  const options = [
    { value: "all", label: "All tasks", disabled: !!own },
    { value: "some", label: "Only some" },
  ];
  return (
    <Fieldset label="Tasks">
      <Segmented label="Tasks within reach" name="reach" options={options} value={reach} onChange={setReach} />
      {reach === "some" && (
        <>
          <div className="grid gap-2 py-1 sm:grid-cols-2">
            {(own ?? [...new Set([...existing, ...(tasks ?? [])])]).map((task) => (
              <Checkbox
                key={task}
                name="tasks"
                value={task}
                label={task}
                defaultChecked={(tasks ?? own)?.includes(task)}
              />
            ))}
          </div>
          {!own && (
            <Field label="Tasks not declared yet" hint="Their names, with commas between." optional>
              <Input name="futureTasks" />
            </Field>
          )}
        </>
      )}
    </Fieldset>
  );
}

export function readTaskLimit(form: FormValues): string[] | null {
  if (form.text("reach") === "all") return null;
  return [
    ...form.all("tasks"),
    ...form
      .text("futureTasks")
      .split(/[\s,]+/)
      .filter(Boolean),
  ];
}

export const readAccess = (form: FormValues) => ({
  roles: ROLES.filter((role) => form.all("roles").includes(role)),
  tasks: readTaskLimit(form),
});
