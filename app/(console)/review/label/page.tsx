"use client";

import { Labelling } from "@/components/review/labelling";
import { useUrlFilters } from "@/lib/queries/url";

export default function LabelPage() {
  const [{ task }] = useUrlFilters(["task"]);
  return <Labelling key={task} task={task} />;
}
