import type { z } from "zod";
import type { OpenOperation, Operation } from "@/lib/server/core/access/operation";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

type PathParams<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & PathParams<Rest>
  : unknown;

type Spec<Query, Body, Out> = {
  summary: string;
  /** Each parameter arrives as text. An empty one counts as absent. */
  query?: z.ZodType<Query>;
  /** A JSON body. */
  body?: z.ZodType<Body>;
  /** For any other body: how to read it, and its media types with their schemas, for the OpenAPI document. */
  reader?: { read: (request: Request) => Promise<Body>; content: Record<string, z.ZodType> };
  /** The JSON answer. A use case that returns nothing, or null, answers 204. */
  response?: z.ZodType<Out>;
  /** For any other answer, such as a streamed file: how to send it, and its media types. */
  writer?: {
    write: (answer: NoInfer<Out>, request: Request) => Response;
    mediaTypes: string[];
    /** For a protocol that has its own form of error. */
    refuse?: (error: { code: string; message: string }, init: ResponseInit, request: Request) => Response;
  };
  /** The status of a JSON answer, if not 200. */
  status?: 201 | 202;
};

export type Route = Spec<object, object, unknown> & {
  method: Method;
  path: string;
  segments: string[];
  operation: Operation<object, unknown> | OpenOperation<object, unknown>;
};

type UseCase<In, Out> = Operation<In, Out> | OpenOperation<In, Out>;

/** Binds an address to one use case, whose input is the query, the body and the path's parameters merged. */
export function route<Path extends string, Out, Query = unknown, Body = unknown>(
  address: `${Method} ${Path}`,
  operation: UseCase<NoInfer<Query & Body & PathParams<Path>>, Out>,
  spec: Spec<Query, Body, NoInfer<Out>>,
): Route {
  const [method, path] = address.split(" ");
  return { ...spec, method, path, segments: path!.split("/"), operation } as Route;
}
