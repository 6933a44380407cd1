"use client";

import { Download } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Menu, MenuItem } from "@/components/ui/menu";
import { humanize } from "@/lib/common/format";
import { apiUrl } from "@/lib/queries/client";
import { useCan } from "@/lib/queries/me";
import { paaExportQuerySchema } from "@/lib/schemas/paa";
import { ImportRecordsDialog } from "./import-records-dialog";

export function InterchangeCard({ task }: { task: string }) {
  const can = useCan();
  return (
    <Card
      title="PAA interchange"
      description="Exchange this task's declarations, evidence and decisions with other tools that follow the Progressive Autonomy Architecture."
      actions={
        <>
          {can("imports.run") && <ImportRecordsDialog task={task} />}
          <Menu trigger={<Button icon={Download}>Export records</Button>}>
            {paaExportQuerySchema.shape.kind.unwrap().options.map((kind) => (
              <MenuItem key={kind} download href={apiUrl("GET /tasks/{task}/paa", { task, kind })}>
                {kind === "archive" ? "Everything (zip)" : `${humanize(kind)} (JSON Lines)`}
              </MenuItem>
            ))}
          </Menu>
        </>
      }
    />
  );
}
