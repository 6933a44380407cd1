import { z } from "zod";
import { nameSchema, timeSchema } from "./common";

const price = z.number().min(0).max(100_000).default(0);

const modelSchema = z.strictObject({
  name: nameSchema,
  inputUsd: price.describe("For a million input tokens"),
  outputUsd: price.describe("For a million output tokens"),
});
export type Model = z.infer<typeof modelSchema>;

/** An endpoint does not say what its models are for, but most that embed say so in their names. */
export const isNamedForEmbeddings = ({ name }: Model) => /embed/i.test(name);

const AZURE_HOST = /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/;

/** Azure's portal shows a resource's address, or a deployment's with an `api-version`. Both have a v1 address beside them. */
function fromAzurePortal(address: string) {
  const url = new URL(address);
  const at = url.pathname.search(/\/openai(\/|$)/);
  const versioned = url.searchParams.has("api-version");
  const isAzure = AZURE_HOST.test(url.hostname);
  const isResource = isAzure && (versioned || /^\/($|api\/projects\/)/.test(url.pathname));
  if (!isResource && !(at >= 0 && (isAzure || versioned))) return address;
  url.pathname = `${url.pathname.slice(0, Math.max(0, at))}/openai/v1`;
  url.searchParams.delete("api-version");
  return url.href;
}

const urlSchema = z
  .url({ protocol: /^https?$/, error: "Expected an http or https address, such as one that ends in /v1", abort: true })
  .max(2_000)
  .overwrite((url) => (URL.canParse(url) ? fromAzurePortal(url) : url))
  .refine((url) => !/[?#]/.test(url) && !new URL(url).username && !new URL(url).password, {
    error: "Leave out any user name, password or query. The secret has a field of its own",
  })
  .overwrite((url) => new URL(url).href.replace(/(\/chat\/completions|\/embeddings)?\/?$/, ""));

const settings = {
  url: urlSchema.describe("The address before /chat/completions, or one that Azure's portal shows"),
  models: z
    .array(modelSchema)
    .min(1)
    .max(100)
    .refine((models) => new Set(models.map(({ name }) => name)).size === models.length, "Two models have one name"),
  concurrency: z.int().min(1).max(256).default(4).describe("Calls at once, for each server process"),
  timeoutSeconds: z.number().min(0.1).max(300).default(60),
  retries: z.int().min(0).max(8).default(3).describe("After a time-out, a 429 or a 5xx, with back-off"),
  monthlyCapUsd: z.number().min(0).max(1e9).default(50),
};

export const endpointChangeSchema = z.strictObject({
  ...settings,
  secret: z
    .string()
    .trim()
    .max(4_000)
    .regex(/^[!-~]+$/, "Expected printable ASCII with no spaces")
    .nullish()
    .describe("Sent as a bearer token. Absent keeps the stored one, and null removes it"),
});
export type EndpointChange = z.infer<typeof endpointChangeSchema>;

export const newEndpointSchema = endpointChangeSchema.extend({ name: nameSchema });
export type NewEndpoint = z.infer<typeof newEndpointSchema>;

export const endpointSchema = z.object({
  id: z.int(),
  name: z.string(),
  ...settings,
  hasSecret: z.boolean(),
  spentUsd: z.number().describe("In this UTC month"),
  createdAt: timeSchema,
});
export type EndpointView = z.infer<typeof endpointSchema>;

/** What an owner may know of an endpoint. */
export const endpointChoiceSchema = endpointSchema.pick({ name: true, models: true });
export type EndpointChoice = z.infer<typeof endpointChoiceSchema>;

export const endpointTestSchema = z.object({ ok: z.boolean(), message: z.string() });
export type EndpointTest = z.infer<typeof endpointTestSchema>;
