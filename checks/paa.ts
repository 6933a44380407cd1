import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { parse as parseYaml } from "yaml";

const root = new URL("../../shared/paa/", import.meta.url);

export const paaText = (path) => readFileSync(new URL(path, root), "utf8");
export const paaValue = (path) => (path.endsWith(".yaml") ? parseYaml : JSON.parse)(paaText(path));
export const paaFiles = (folder) =>
  readdirSync(new URL(folder, root), { recursive: true })
    .filter((name) => /\.(json|yaml)$/.test(name))
    .sort()
    .map((name) => `${folder}/${name}`);

/** A list of PAA's conformance cases, each with the `value` that its mutations make of its base. */
export const conformanceCases = (list, baseFolder) =>
  paaValue(`invalid/${list}-cases.json`).map((it) => ({
    ...it,
    value: it.mutations.reduce(mutate, paaValue(`${baseFolder}/${it.base}`)),
  }));

const steps = (pointer) =>
  pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
const follow = (value, path) => path.reduce((inner, step) => inner[step], value);

function mutate(document, { kind, path, from, value }) {
  const [parent, key] = [follow(document, steps(path).slice(0, -1)), steps(path).at(-1)];
  const written = kind === "copy" ? structuredClone(follow(document, steps(from))) : value;
  if (!Array.isArray(parent)) {
    if (kind === "remove") delete parent[key];
    else parent[key] = written;
  } else if (kind === "remove") parent.splice(Number(key), 1);
  else parent.splice(key === "-" ? parent.length : Number(key), 0, written);
  return document;
}

const ajv = addFormats(new Ajv({ strict: false, allErrors: true }));
const validators = new Map();

/** What PAA's own JSON Schema of that name finds wrong with a value. */
export function schemaErrors(name, value) {
  if (!validators.has(name)) validators.set(name, ajv.compile(paaValue(`schemas/paa-${name}.schema.json`)));
  const validate = validators.get(name);
  return validate(value) ? [] : validate.errors;
}
