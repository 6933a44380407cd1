import type { Route } from "@/lib/http/route";

export const calibrationRoutes: Route[] = [];
