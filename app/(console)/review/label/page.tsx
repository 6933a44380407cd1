"use client";

import { Labelling } from "@/components/review/labelling";
import { useMe } from "@/lib/queries/me";
import { useUrlFilters } from "@/lib/queries/url";

export default function LabelPage() {
  const [{ task }] = useUrlFilters(["task"]);
  const me = useMe().data;
  return me && <Labelling key={task} userId={me.id} task={task} />;
}
