import type { Scenario } from "./scenario";
import { cases } from "./scenarios/cases";
import { classifier } from "./scenarios/classifier";
import { dashboards } from "./scenarios/dashboards";
import { drawing } from "./scenarios/drawing";
import { failureModes } from "./scenarios/failure-modes";
import { gate } from "./scenarios/gate";
import { ingest } from "./scenarios/ingest";
import { largeImport } from "./scenarios/large-import";
import { limits } from "./scenarios/limits";
import { live } from "./scenarios/live";
import { manyClasses } from "./scenarios/many-classes";
import { manyTasks } from "./scenarios/many-tasks";
import { memory } from "./scenarios/memory";
import { nextCase } from "./scenarios/next-case";
import { nq301 } from "./scenarios/nq301";
import { pages } from "./scenarios/pages";
import { parquet } from "./scenarios/parquet";
import { polls } from "./scenarios/polls";
import { reviewers } from "./scenarios/reviewers";
import { runner } from "./scenarios/runner";
import { search } from "./scenarios/search";
import { undo } from "./scenarios/undo";
import { workbench } from "./scenarios/workbench";

/** In the order in which they run. */
export const scenarios: Scenario[] = [
  nq301,
  ingest,
  limits,
  largeImport,
  undo,
  parquet,
  cases,
  search,
  nextCase,
  dashboards,
  failureModes,
  reviewers,
  polls,
  runner,
  workbench,
  classifier,
  live,
  // This one changes the seeded task, so it follows those that read it.
  gate,
  manyClasses,
  drawing,
  // Its 500 tasks would slow any that followed it.
  manyTasks,
  pages,
  // The peak of memory is read last, so that it covers all the rest.
  memory,
];
