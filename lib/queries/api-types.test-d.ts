// `npm run typecheck` is this file's test: it fails if a marked line is accepted. Nothing here is run.

import { expectTypeOf } from "vitest";
import type { Alert } from "@/lib/schemas/alert";
import type { TaskDetail } from "@/lib/schemas/task";
import { api, apiUrl } from "./client";
import { useApiQuery, useCursorList } from "./hooks";

const task = "refunds";

export async function answers() {
  expectTypeOf(await api("GET /tasks/{task}", { task })).toEqualTypeOf<TaskDetail>();
  expectTypeOf(await api("DELETE /demo")).toEqualTypeOf<null>();
}

export function useAnswers() {
  expectTypeOf(useApiQuery("GET /tasks/{task}", null).data).toEqualTypeOf<TaskDetail | undefined>();
  expectTypeOf(useCursorList("GET /alerts", "alerts").data).toEqualTypeOf<Alert[] | undefined>();
  // @ts-expect-error: the list has another name
  useCursorList("GET /alerts", "items");
  // @ts-expect-error: it writes
  useApiQuery("POST /demo");
}

export function addresses() {
  // @ts-expect-error: no such route
  void api("GET /task/{task}", { task });
  // @ts-expect-error: no such route, in a link
  apiUrl("GET /ledger/archive");
  // @ts-expect-error: it answers with a file
  void api("GET /ledger/bundle");
  // @ts-expect-error: the path's parameter is missing
  void api("GET /tasks/{task}");
  // @ts-expect-error: the path's parameter has another name
  void api("GET /motions/{id}", { motion: 1 });
}

export function queries(known: { class?: string }, renamed: { class?: string; since?: string }) {
  void api("GET /tasks/{task}/calibration", { task, ...known });
  // @ts-expect-error: an unknown parameter, though optional and in a spread
  void api("GET /tasks/{task}/calibration", { task, ...renamed });
  // @ts-expect-error: `evaluator` is required
  void api("GET /tasks/{task}/trend", { task });
}

export function bodies() {
  const draft = { task, property: "tone", version: "1" };
  const [known, renamed] = [{ kind: "bounds", max: 1 } as const, { kind: "bounds", max: 1, least: 0 } as const];
  void api("POST /tasks/{task}/runnables", { ...draft, method: known });
  // @ts-expect-error: an unknown field, though nested and in a variable
  void api("POST /tasks/{task}/runnables", { ...draft, method: renamed });
  // @ts-expect-error: `method` is required
  void api("POST /tasks/{task}/runnables", draft);
  // @ts-expect-error: a field of the wrong type
  void api("PATCH /me", { name: 1 });
}
