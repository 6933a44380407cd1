import { createRequire } from "node:module";

// These two are CommonJS with an `exports.default`, which Node's `import` and the test runner's unwrap differently.
const require = createRequire(import.meta.url);

export const { default: NextAuth } = require("next-auth") as typeof import("next-auth");
export const { default: Credentials } =
  require("next-auth/providers/credentials") as typeof import("next-auth/providers/credentials");
