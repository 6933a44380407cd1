import { taskPath, withQuery, type Query } from "@/lib/common/paths";
import type { Motion } from "@/lib/schemas/motion";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";

/** A motion as its page shows it. `short` shortens the evaluators' keys in a text. */
export type Decision = { motion: Motion; short: (text: string) => string };

/** The cases behind a frozen number, as they stand today. */
export const casesHref = ({ task }: Motion, { key, property }: JudgeFacts, query: Query = {}) =>
  withQuery(taskPath(task, "cases"), { evaluator: key, property, counted: true, ...query });
