"use client";

import { useRouter } from "next/navigation";
import { announceDeclared, toYaml } from "@/components/tasks/declaration-card";
import { DeclarationEditor } from "@/components/tasks/declaration-editor";
import { ShortTaskForm } from "@/components/tasks/short-task-form";
import { Card } from "@/components/ui/card";
import { Segmented } from "@/components/ui/choice";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { taskPath } from "@/lib/common/paths";
import { useCan } from "@/lib/queries/me";
import { useUrlFilters } from "@/lib/queries/url";
import { starterDeclaration } from "@/lib/rules/declarations";
import type { Declared } from "@/lib/schemas/task";

const WAYS = [
  { value: "form", label: "Short form" },
  { value: "yaml", label: "YAML" },
];

export default function NewTaskPage() {
  const router = useRouter();
  const can = useCan();
  const [{ from = "form" }, setFilters] = useUrlFilters(["from"]);

  function open(declared: Declared) {
    announceDeclared(declared);
    router.push(declared.status === "active" ? taskPath(declared.task) : taskPath(declared.task, "settings"));
  }

  if (!can("tasks.edit")) return <Notice title="Only an owner can declare a task." />;
  return (
    <div className="max-w-3xl space-y-6">
      <PageHeader
        title="New task"
        description={
          <>
            One governed piece of work. If you have results in a file,{" "}
            <Link href="/import" className="link">
              import it
            </Link>{" "}
            and the task is made for you.
          </>
        }
      />
      <Segmented label="How to declare it" options={WAYS} value={from} onChange={(way) => setFilters({ from: way })} />
      <Card>
        {from === "yaml" ? (
          <DeclarationEditor
            initial={toYaml(starterDeclaration("my_task", "quality"))}
            basedOn={0}
            submit="Create task"
            onDeclared={open}
          />
        ) : (
          <ShortTaskForm onDeclared={open} />
        )}
      </Card>
    </div>
  );
}
