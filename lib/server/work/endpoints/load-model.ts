import { conflict } from "@/lib/common/problem";
import type { Tx } from "@/lib/server/platform/db";
import { modelsOf } from "./manage-endpoints";

/** The endpoint and the model that a stored method names. It throws a problem if either is gone. */
export async function loadModel(db: Tx, endpointId: number | null, named: { endpoint: string; model: string }) {
  const endpoint = endpointId === null ? null : await db.orm.endpoint.findUnique({ where: { id: endpointId } });
  if (!endpoint)
    throw conflict("unknown_endpoint", `The endpoint ${named.endpoint} was removed. Make a new version of this judge.`);
  const model = modelsOf(endpoint).find(({ name }) => name === named.model);
  if (!model) throw conflict("unknown_model", `${endpoint.name} no longer offers ${named.model}.`);
  return { endpoint, model };
}
