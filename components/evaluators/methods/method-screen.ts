import type { ComponentProps, ReactNode } from "react";
import type { DescriptionList } from "@/components/ui/description-list";
import type { FormValues } from "@/components/ui/form";
import type { Body } from "@/lib/queries/api-types";
import type { Evaluator } from "@/lib/schemas/declaration";
import type { Method } from "@/lib/schemas/method";
import type { TaskDetail } from "@/lib/schemas/task";
import type { Subject } from "./subject";

/** A method as it is sent, before the server fills in its defaults. */
export type NewMethod = Body<"POST /tasks/{task}/runnables">["method"];

/** One choice on the page that adds an evaluator. Its `value` is that page's `lane` parameter. */
export interface Lane {
  value: string;
  label: string;
  description: string;
  /** What every evaluator written this way looks at. */
  target?: Evaluator["target"];
}

/** All that the screens need to know of one kind of method. */
export interface MethodScreen<Kind extends Method = Method> {
  /** Whether it is trusted only as far as gold shows. If so it is calibrated, and gains authority by a handoff. */
  needsGold: boolean;
  /** What registering a draft does, in words. */
  registration: string;

  /** A few words for a list. */
  name(method: Kind): string;
  /** Its settings. An item with no value is left out. */
  details(method: Kind, task: string): ComponentProps<typeof DescriptionList>["items"];
  /** A long setting, such as a prompt, to show beside the rest. */
  longText?(method: Kind): { label: string; text: string } | undefined;
  /** Cards of its own on the evaluator's page. */
  Cards?(subject: Subject): ReactNode;

  lanes: [Lane, ...Lane[]];
  /** Whether the form asks what it looks at. */
  asksTarget: boolean;
  /** Its part of the form, filled in `from` the version before. */
  Fields(props: { task: TaskDetail; lane: Lane; from?: Kind }): ReactNode;
  read(values: FormValues): NewMethod;
}
