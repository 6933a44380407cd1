import { taskPath, withQuery, type Query } from "@/lib/common/paths";

export const reportHref = (task: string, suite: string, query?: Query) =>
  withQuery(taskPath(task, "releases", "suites", suite), query);

/** The editor of a suite, or of a new one. */
export const editorHref = (task: string, suite?: string) => withQuery(taskPath(task, "releases", "edit"), { suite });
