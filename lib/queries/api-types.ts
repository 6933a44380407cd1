/** What each route takes and answers, inferred from the route table. An address is "GET /tasks/{task}". */

import type { z } from "zod";
import type { PathParam, RouteSpecs } from "@/lib/http/routes";

export type Address = keyof RouteSpecs;

type AddressWith<Spec> = { [A in Address]: RouteSpecs[A] extends Spec ? A : never }[Address];

/** The routes that answer in JSON, or with nothing. The rest are for links. */
export type JsonAddress = Exclude<Address, AddressWith<{ writer: object }>>;
export type ReadAddress = Extract<JsonAddress, `GET ${string}`>;
export type UploadAddress = Extract<JsonAddress, AddressWith<{ reader: object }>>;
/** The lists that take a `cursor` and answer with the next one, or that always fit one page. */
export type PagedAddress = Extract<
  ReadAddress,
  | AddressWith<{ query: { shape: { cursor: object } }; response: { shape: { nextCursor: object } } }>
  | AddressWith<{ response: { shape: { nextCursor: z.ZodNull } } }>
>;

/** The JSON answer, or null for a 204. */
export type Answer<A extends Address> = RouteSpecs[A] extends { response: infer Schema } ? z.output<Schema> : null;

export type Body<A extends Address, MediaType extends string = "application/json"> = RouteSpecs[A] extends
  { body: infer Schema } | { reader: { content: Record<MediaType, infer Schema> } }
  ? z.input<Schema>
  : unknown;

/** Any parameter may be text, as filters come from the page's address. An optional one is left out if null. */
type AsParameters<Sent, Parsed> = {
  [Name in keyof Sent]:
    | string
    | Extract<FieldOf<Parsed, Name>, number | boolean>
    | (undefined extends Sent[Name] ? null | undefined : never);
};

export type QueryOf<A extends Address> = RouteSpecs[A] extends { query: infer Schema }
  ? AsParameters<z.input<Schema>, z.output<Schema>>
  : unknown;

type PathOf<A> = { [Name in PathParam<A>]: string | number };

/**
 * The parameters of the path and of the query, in one object. A mistyped address stands for all of them, so each is
 * taken by itself: otherwise the error would be about missing parameters, and not about the address.
 */
export type UrlInput<A extends Address> = A extends unknown ? PathOf<A> & QueryOf<A> : never;

/** The path's parameters in one object with the query of a GET, or with the body of any other call. */
export type Input<A extends Address> = A extends `GET ${string}` ? UrlInput<A> : PathOf<A> & Body<A>;

type NameIn<Union> = Union extends object ? keyof Union : never;
type FieldOf<Union, Name> = Union extends object ? Union[Name & keyof Union] : never;
type ItemOf<Union> = Union extends readonly (infer Item)[] ? Item : never;

/** The names in `Given`, at any depth, that `Shape` does not have. */
type UnknownNames<Given, Shape> = unknown extends Shape
  ? never
  : string extends NameIn<Shape>
    ? never
    : Given extends readonly (infer Item)[]
      ? UnknownNames<Item, ItemOf<Shape>>
      : Given extends object
        ? {
            [Name in keyof Given]-?: Name extends NameIn<Shape>
              ? UnknownNames<Given[Name], FieldOf<Shape, Name>>
              : Name;
          }[keyof Given]
        : never;

/**
 * TypeScript finds an unknown name only where it is written out in the call. This finds it in a variable or a spread
 * too, or else renaming an optional parameter would pass unnoticed.
 */
export type Exactly<Given, Shape> = Given &
  NoInfer<
    [UnknownNames<Given, Shape>] extends [never] ? unknown : { "the route does not take": UnknownNames<Given, Shape> }
  >;

/** The arguments after the address. The input may be left out where nothing in it is required. */
export type InputThen<Shape, Given, Rest extends unknown[] = []> =
  Record<never, never> extends Shape ? [input?: Given, ...Rest] : [input: Given, ...Rest];
