"use client";

import { KeepBackCheckbox } from "@/components/test-set/keep-back-checkbox";
import { Card } from "@/components/ui/card";
import { useTask } from "@/lib/queries/task";
import { SUGGESTED_HOLDOUT_SHARE } from "@/lib/schemas/policy";
import type { TaskDetail } from "@/lib/schemas/task";
import type { SectionProps } from "./section";

type Props = Pick<SectionProps, "mapping" | "onChange">;

/** Offers a test set before a file's labels are stored, since labels that have been seen cannot join one. */
export function TestSetChoice({ taskExists, ...props }: Props & { taskExists: boolean }) {
  if (!props.mapping.labels?.length) return null;
  return <Card title="Test set">{taskExists ? <ChoiceInTask {...props} /> : <Choice {...props} />}</Card>;
}

function ChoiceInTask(props: Props) {
  const task = useTask(props.mapping.task).data;
  return task && <Choice {...props} task={task} />;
}

const Choice = ({ mapping, onChange, task }: Props & { task?: TaskDetail }) => (
  <KeepBackCheckbox
    task={task}
    checked={!!mapping.holdoutShare}
    onChange={(checked) => onChange({ holdoutShare: checked ? SUGGESTED_HOLDOUT_SHARE : undefined })}
  />
);
