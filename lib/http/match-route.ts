import { decodeSegment } from "@/lib/common/paths";
import { notFound, Problem } from "@/lib/common/problem";
import type { Route } from "./route";

export const API_ROOT = "/api/v1";

/** Finds the route for a request. A literal segment wins over a parameter. */
export function matchRoute(routes: Route[], method: string, pathname: string) {
  const segments = pathname.slice(API_ROOT.length).split("/").map(readSegment);
  const matches = routes
    .filter((route) => fits(route.segments, segments))
    .map((route) => ({ route, params: paramsOf(route.segments, segments) }));
  const [match] = matches
    .filter(({ route }) => route.method === method)
    .sort((a, b) => Object.keys(a.params).length - Object.keys(b.params).length);
  if (match) return match;
  if (!matches.length) throw notFound(`There is no such address. ${API_ROOT}/openapi.json lists them all.`);
  const allow = matches.map(({ route }) => route.method).join(", ");
  throw new Problem(405, "method_not_allowed", `This address takes ${allow}.`, undefined, { allow });
}

const isParam = (part: string) => part.startsWith("{");

const fits = (pattern: string[], segments: string[]) =>
  pattern.length === segments.length &&
  pattern.every((part, at) => part === segments[at] || (isParam(part) && segments[at]));

function paramsOf(pattern: string[], segments: string[]) {
  const params: Record<string, string> = {};
  pattern.forEach((part, at) => isParam(part) && (params[part.slice(1, -1)] = segments[at]!));
  return params;
}

function readSegment(segment: string) {
  try {
    if (!segment.includes("%00")) return decodeSegment(segment);
  } catch {
    // Refused below, like a NUL, which no name can hold.
  }
  throw new Problem(400, "invalid_path", "The address holds a NUL or a malformed % escape.");
}
