import { expect, onTestFinished, test, vi } from "vitest";
import { api, apiUrl } from "./client";

test("an address takes its path's parameters from the input, encoded, and the rest as its query", () => {
  expect(apiUrl("GET /tasks/{task}/cases/{id}", { task: "a", id: "x/$&?{task}" })).toBe(
    "/api/v1/tasks/a/cases/x%2F%24%26%3F%7Btask%7D",
  );
  expect(apiUrl("GET /tasks/{task}/cases", { task: "a", q: "b c", tag: null })).toBe("/api/v1/tasks/a/cases?q=b+c");
  expect(apiUrl("GET /motions", { task: "a", open: false })).toBe("/api/v1/motions?task=a&open=false");
});

test("a call waits for a busy server as long as it asks, and for no other 429", async () => {
  const refuse = (code) => Response.json({ error: { code } }, { status: 429, headers: { "retry-after": "3" } });
  const fetch = vi.fn().mockResolvedValueOnce(refuse("server_busy")).mockResolvedValueOnce(refuse("rate_limited"));
  vi.useFakeTimers().stubGlobal("fetch", fetch);
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const code = api("GET /motions", {}).catch((error) => error.code);
  await vi.advanceTimersByTimeAsync(3_000);
  expect(fetch).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(300);
  expect([await code, fetch.mock.calls.length]).toEqual(["rate_limited", 2]);
});
