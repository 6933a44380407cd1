import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict, forbidden, invalid, quote } from "@/lib/common/problem";
import { refuseIfChanged } from "@/lib/common/stale-version";
import type { Was } from "@/lib/schemas/common";
import {
  newEndpointSchema,
  type EndpointChange,
  type EndpointTest,
  type EndpointView,
  type NewEndpoint,
} from "@/lib/schemas/endpoint";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Prisma, Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { findRow } from "@/lib/server/platform/db/row-page";
import { seal } from "./seal";
import { spentThisMonth } from "./spending";
import { testModel } from "./test-model";

export type Endpoint = Prisma.EndpointModel;

export const modelsOf = (endpoint: Endpoint) => newEndpointSchema.shape.models.parse(endpoint.models);

async function toView(db: Tx, endpoint: Endpoint, now: Date): Promise<EndpointView> {
  const { sealedSecret, createdAt, ...shown } = endpoint;
  return {
    ...shown,
    models: modelsOf(endpoint),
    hasSecret: sealedSecret !== null,
    spentUsd: await spentThisMonth(db, endpoint.id, now),
    createdAt: createdAt.toISOString(),
  };
}

const findEndpoint = (db: Tx, id: string) =>
  findRow("endpoint", id, (id) => db.orm.endpoint.findUnique({ where: { id } }));

/** Endpoints serve every task, so an admin who is limited to some tasks may not touch them. */
const endpointOperation = <In, Out>(run: (context: Context, input: In) => Promise<Out>) =>
  operation("settings.manage", (context, input: In) => {
    if (context.actor.tasks) throw forbidden("Endpoints serve every task, and you are limited to some.");
    return run(context, input);
  });

export const listEndpoints = endpointOperation(async ({ db, now }) => {
  const rows = await db.orm.endpoint.findMany({ orderBy: { name: "asc" } });
  return { endpoints: await Promise.all(rows.map((row) => toView(db, row, now))) };
});

export const listEndpointChoices = operation("evaluators.run", async ({ db }) => {
  const rows = await db.orm.endpoint.findMany({ orderBy: { name: "asc" } });
  return { endpoints: rows.map((row) => ({ name: row.name, models: modelsOf(row) })) };
});

async function recordSaved(tx: Tx, context: Context, endpoint: Endpoint, secretChanged: boolean) {
  const { name, url, monthlyCapUsd } = endpoint;
  await record(tx, context, null, {
    type: "endpoint.saved",
    name,
    origin: new URL(url).origin,
    monthlyCapUsd,
    secretChanged,
  });
  return toView(tx, endpoint, context.now);
}

export const addEndpoint = endpointOperation((context, { secret, ...settings }: NewEndpoint) =>
  context.db.transaction(async (tx) => {
    await lockLedger(tx);
    if (await tx.orm.endpoint.count({ where: { name: settings.name } })) {
      throw conflict("endpoint_exists", `There is already an endpoint named ${quote(settings.name)}.`);
    }
    const data = { ...settings, sealedSecret: secret && seal(secret), createdAt: context.now };
    return recordSaved(tx, context, await tx.orm.endpoint.create({ data }), !!secret);
  }),
);

export const changeEndpoint = endpointOperation(
  (context, { id, secret, was, ...settings }: EndpointChange & Was & { id: string }) =>
    context.db.transaction(async (tx) => {
      await lockLedger(tx);
      const before = await findEndpoint(tx, id);
      refuseIfChanged(before.name, was, await toView(tx, before, context.now));
      if (secret === undefined && before.sealedSecret && before.url !== settings.url) {
        throw invalid("secret_needed", "A stored secret is never sent to a new address. Enter it again, or remove it.");
      }
      const data = { ...settings, sealedSecret: secret && seal(secret) };
      return recordSaved(
        tx,
        context,
        await tx.orm.endpoint.update({ where: { id: before.id }, data }),
        secret !== undefined,
      );
    }),
);

export const removeEndpoint = endpointOperation((context, { id }: { id: string }) =>
  context.db.transaction(async (tx) => {
    await lockLedger(tx);
    const { id: endpointId, name } = await findEndpoint(tx, id);
    const user = await tx.orm.runnable.findFirst({ where: { endpointId, status: "registered", paused: false } });
    if (user) throw conflict("endpoint_in_use", `${evaluatorName(user.key)} runs on ${name}. Pause it first.`);
    await tx.orm.endpoint.delete({ where: { id: endpointId } });
    await record(tx, context, null, { type: "endpoint.removed", name });
  }),
);

/** Tries the endpoint's first model, once. */
export const testEndpoint = endpointOperation(async ({ db, now }, { id }: { id: string }): Promise<EndpointTest> => {
  const endpoint = { ...(await findEndpoint(db, id)), retries: 0 };
  return testModel({ db, endpoint, now: () => now }, modelsOf(endpoint)[0]!);
});
