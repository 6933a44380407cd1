import { quote } from "@/lib/common/problem";
import type { Tx } from "@/lib/server/platform/db";
import { modelsOf } from "@/lib/server/work/endpoints/manage-endpoints";
import { methodFault } from "./method-handler";

/** The endpoint that a draft names, which must offer its model. `within` is the path of those two fields in the method. */
export async function demandModel(db: Tx, named: { endpoint: string; model: string }, within = "") {
  const endpoint = await db.orm.endpoint.findUnique({ where: { name: named.endpoint } });
  if (!endpoint) {
    const message = `There is no endpoint ${quote(named.endpoint)}. An admin adds them.`;
    throw methodFault(`${within}endpoint`, "unknown_endpoint", message);
  }
  const models = modelsOf(endpoint).map(({ name }) => name);
  if (!models.includes(named.model))
    throw methodFault(`${within}model`, "unknown_model", `${endpoint.name} offers ${models.join(", ")}.`);
  return endpoint;
}
