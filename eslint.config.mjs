import nextVitals from "eslint-config-next/core-web-vitals";
import nextTypescript from "eslint-config-next/typescript";
import { defineConfig, globalIgnores } from "eslint/config";

/** Imports run one way: page or route → use case → rules and stats, and Prisma. */
function forbid(files, folders, message) {
  const group = folders.flatMap((folder) => [folder, `${folder}/**`]);
  return {
    files,
    ignores: ["**/*.test.*"],
    rules: { "no-restricted-imports": ["error", { patterns: [{ group, message }] }] },
  };
}

const database = ["@/lib/db", "@prisma", "pg"];
const screens = ["@/app", "@/components", "@/lib/queries"];

export default defineConfig([
  globalIgnores([".next", "dist", "lib/db/generated", "next-env.d.ts", "test-results", "playwright-report"]),
  ...nextVitals,
  ...nextTypescript,
  {
    rules: {
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
      "max-lines": ["error", { max: 320, skipBlankLines: true, skipComments: true }],
      eqeqeq: ["error", "always", { null: "ignore" }],
    },
  },
  forbid(["lib/stats/**"], ["@/*", "../*"], "Statistics import nothing of ours."),
  forbid(
    ["lib/rules/**", "lib/schemas/**", "lib/importers/**"],
    [...database, ...screens, "@/lib/server", "@/lib/http"],
    "Rules, schemas and importers know neither the database nor the screens.",
  ),
  forbid(["lib/server/**"], [...screens, "@/lib/http"], "Use cases know neither HTTP nor the screens."),
  forbid(["components/**", "lib/queries/**"], [...database, "@/lib/server", "@/lib/http"], "Screens use the API."),
  forbid(["app/**"], database, "Only use cases touch the database."),
]);
