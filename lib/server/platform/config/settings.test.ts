import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readSettings, SETTING_NAMES } from "./settings";

test("compose.yaml passes on every setting but those that the container fixes, and each may be left empty", () => {
  const { environment } = parse(readFileSync("compose.yaml", "utf8")).services.touchstone;
  const passed = SETTING_NAMES.filter((name) => environment[name]?.startsWith(`\${${name}:-`));
  expect(SETTING_NAMES.filter((name) => !passed.includes(name)).sort()).toEqual([
    "DATABASE_URL",
    "PORT",
    "TOUCHSTONE_DATA_DIR",
    "TOUCHSTONE_HOST",
  ]);
  expect(readSettings(Object.fromEntries(passed.map((name) => [name, ""])))).toEqual(readSettings({}));
});
