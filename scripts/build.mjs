// `npm run build`: the command line and the console, into dist/.
import { buildConsole } from "./setup.mjs";

await buildConsole();
