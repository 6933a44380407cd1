import type { z } from "zod";
import type { OpenOperation, Operation } from "@/lib/server/core/access/operation";
import type { ApiRequest } from "./exchange";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** The names between braces. */
export type PathParam<Address> = Address extends `${string}{${infer Name}}${infer Rest}`
  ? Name | PathParam<Rest>
  : never;

type Spec<Query, Body, Out> = {
  /** OpenAPI's `operationId`. Generated clients call it by this name, which stays when its use case is renamed. */
  id: string;
  summary: string;
  /** Each parameter arrives as text. An empty one counts as absent. */
  query?: z.ZodType<Query>;
  /** A JSON body. */
  body?: z.ZodType<Body>;
  /** How many objects and lists of that body enclose a case's own JSON, if not the three of `{"cases": [{…}]}`. */
  envelopeDepth?: number;
  /** For any other body: how to read it, and its media types with their schemas, for the OpenAPI document. */
  reader?: { read: (request: ApiRequest) => Promise<Body>; content: Record<string, z.ZodType> };
  /** The JSON answer. A use case that returns nothing, or null, answers 204. */
  response?: z.ZodType<Out>;
  /** For any other answer, such as a streamed file: how to send it, and its media types. */
  writer?: {
    write: (answer: NoInfer<Out>, request: ApiRequest) => Response;
    mediaTypes: string[];
    /** For a protocol that has its own form of error. */
    refuse?: (error: { code: string; message: string }, init: ResponseInit, request: ApiRequest) => Response;
  };
  /** The status of a JSON answer, if not 200. */
  status?: 201 | 202;
};

export type Route = Spec<object, object, unknown> & {
  method: Method;
  path: string;
  segments: string[];
  /** The group that it is listed under in the OpenAPI document. */
  tag?: string;
  operation: Operation<object, unknown> | OpenOperation<object, unknown>;
};

type UseCase<In, Out> = Operation<In, Out> | OpenOperation<In, Out>;

/** A route whose type keeps its address and its schemas, from which lib/queries infers the browser's calls. */
export type TypedRoute<Address, Given> = Route & { types?: { address: Address; spec: Given } };

/** Binds an address to one use case, whose input is the query, the body and the path's parameters merged. */
export function route<Address extends `${Method} /${string}`, Out, Given, Query = unknown, Body = unknown>(
  address: Address,
  operation: UseCase<NoInfer<Query & Body & Record<PathParam<Address>, string>>, Out>,
  spec: Spec<Query, Body, NoInfer<Out>> & Given & Record<Exclude<keyof Given, keyof Route>, never>,
): TypedRoute<Address, Given> {
  const [method, path] = address.split(" ");
  // The signature has matched the use case to its schemas. Serving needs no more than that both are there.
  return { ...spec, method, path, segments: path!.split("/"), operation } as unknown as Route;
}
