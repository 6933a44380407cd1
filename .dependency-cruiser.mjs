// The layers of docs/architecture.md. `npm run lint` holds every import to them, those of types too.
// scripts/folder-cycles.mjs checks the rest: that no two folders import each other.

/** From the bottom. */
const SERVER_LAYERS = ["platform", "core", "evidence", "work", "governance", "features", "main"];

/** What each part may import of ours, besides itself. */
const PURE = ["lib/common", "lib/schemas", "lib/stats", "lib/learn", "lib/rules"];
const MAY_IMPORT = {
  "lib/stats": [],
  "lib/learn": [],
  "lib/common": [],
  "lib/schemas": ["lib/common"],
  "lib/rules": PURE,
  "lib/importers": PURE,
  "lib/client": PURE,
  ...Object.fromEntries(
    SERVER_LAYERS.map((layer, at) => [
      `lib/server/${layer}`,
      [...PURE, "lib/importers", ...SERVER_LAYERS.slice(0, at).map((below) => `lib/server/${below}`)],
    ]),
  ),
  "lib/http": [...PURE, "lib/importers", "lib/server"],
  "lib/queries": [...PURE, "lib/client", "lib/http/routes"],
  components: [...PURE, "lib/client", "lib/queries", "lib/importers"],
  "app/\\((auth|console)\\)": [...PURE, "lib/client", "lib/queries", "components"],
};

const layerRules = Object.entries(MAY_IMPORT).map(([part, allowed]) => ({
  name: `imports-of-${part.replace(/\W+/g, "-")}`,
  comment: "A module imports only from below. To set off a higher layer, emit an event.",
  severity: "error",
  from: { path: `^${part}/` },
  to: { path: "^(app|components|lib)/", pathNot: `^(${[part, ...allowed].join("|")})/` },
}));

const config = {
  forbidden: [
    ...layerRules,
    {
      name: "routes-in-the-browser",
      comment: "The browser infers its calls from the route table's types. Its values would bring the server along.",
      severity: "error",
      from: { path: "^lib/queries/" },
      to: { path: "^lib/http/", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "database-outside-the-server",
      severity: "error",
      from: { pathNot: "^lib/(server|cli|http)/" },
      to: { path: "^lib/server/platform/db/|node_modules/(pg|@prisma)/" },
    },
    {
      name: "frozen-rules",
      comment: "A released version of the rules must not change, so it imports nothing of ours but hashing and JSON.",
      severity: "error",
      from: { path: "^(lib/rules/ledger/v\\d+)/" },
      to: { path: "^lib/", pathNot: ["^$1/", "^lib/common/(digest|json)\\.ts$"] },
    },
    { name: "unresolved", severity: "error", from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    exclude: { path: "\\.test\\.tsx?$|/generated/" },
    doNotFollow: { path: "node_modules" },
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};

export default config;
