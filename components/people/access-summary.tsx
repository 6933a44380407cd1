import { Badge } from "@/components/ui/badge";
import { humanize } from "@/lib/common/format";

export function RoleBadges({ roles }: { roles: readonly string[] }) {
  return (
    <span className="flex flex-wrap gap-1">
      {roles.map((role) => (
        <Badge key={role}>{humanize(role)}</Badge>
      ))}
    </span>
  );
}

export function TaskLimit({ tasks }: { tasks: readonly string[] | null }) {
  return tasks ? tasks.join(", ") : <span className="text-muted whitespace-nowrap">All tasks</span>;
}
