import { expect, test } from "vitest";
import { openApiDocument } from "./openapi";
import { ANSWER_SCHEMAS, REQUEST_SCHEMAS } from "./openapi-names";
import { routes } from "./routes";

const text = JSON.stringify(openApiDocument(routes));
const { paths, tags, components } = JSON.parse(text);
const operations = Object.values(paths).flatMap((methods) => Object.values(methods));
const named = (name) => ({ $ref: `#/components/schemas/${name}` });

test("each operation has an id of its own, and a listed tag", () => {
  expect(new Set(operations.map((it) => it.operationId)).size).toBe(routes.length);
  for (const operation of operations) {
    expect(operation.operationId).toMatch(/^[a-z][A-Za-z]+$/);
    expect(tags).toContainEqual({ name: operation.tags[0] });
  }
});

test("the schemas are those that are referred to, with every chosen name among them", () => {
  const referred = [...text.matchAll(/"\$ref":"([^"]+)"/g)].map(([, ref]) => ref);
  const names = Object.keys(components.schemas);
  expect(new Set(referred)).toEqual(new Set(["#/components/responses/Problem", ...names.map((it) => named(it).$ref)]));
  expect(Object.keys({ ...REQUEST_SCHEMAS, ...ANSWER_SCHEMAS }).filter((it) => !names.includes(it))).toEqual([]);
  expect(names.filter((it) => !/^[A-Z][A-Za-z]+$/.test(it))).toEqual([]);
});

test("requests and answers are described, under their own names or their operation's", () => {
  const { post } = paths["/api/v1/tasks/{task}/cases"];
  const { RecordCasesRequest, RecordCasesResponse, NewCase, Runnable } = components.schemas;
  expect(post.requestBody.content["application/json"].schema).toEqual(named("RecordCasesRequest"));
  expect(post.responses[200].content["application/json"].schema).toEqual(named("RecordCasesResponse"));
  expect(RecordCasesRequest.properties.cases.items).toEqual(named("NewCase"));
  expect(NewCase.required).toEqual(expect.arrayContaining(["id", "input", "output"]));
  expect(RecordCasesResponse.required).toContain("created");
  expect(Runnable.properties.method).toEqual(named("Method"));
  expect(Runnable.properties.problem.description).toMatch(/stopped short/);
});

test("a field with a default is optional in a request, and certain in an answer", () => {
  const judge = ({ oneOf }) => oneOf.find(({ properties }) => properties.kind.const === "judge");
  expect(judge(components.schemas.NewMethod).required).not.toContain("maxTokens");
  expect(judge(components.schemas.Method).required).toContain("maxTokens");
});
