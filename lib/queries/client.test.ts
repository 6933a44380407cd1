import { expect, test } from "vitest";
import { apiUrl } from "./client";

test("an address takes its path's parameters from the input, encoded, and the rest as its query", () => {
  expect(apiUrl("GET /tasks/{task}/cases/{id}", { task: "a", id: "x/$&?{task}" })).toBe(
    "/api/v1/tasks/a/cases/x%2F%24%26%3F%7Btask%7D",
  );
  expect(apiUrl("GET /tasks/{task}/cases", { task: "a", q: "b c", tag: null })).toBe("/api/v1/tasks/a/cases?q=b+c");
  expect(apiUrl("GET /motions", { task: "a", open: false })).toBe("/api/v1/motions?task=a&open=false");
});
