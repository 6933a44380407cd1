import type { Status } from "./calibration";

/** A blocking judge's status as the gate reads it. `class` is null for its status overall. */
export type StoredStanding = { evaluatorId: number; class: string | null; status: Status };
