import { expect, test } from "vitest";
import { evaluatorName } from "./evaluator-name";

test.each([
  ["reply_quality:llm_judge:judge-v1", "Reply quality judge v1"],
  ["correctness:llm_judge:gpt-4", "Correctness judge gpt-4"],
  ["correctness:llm_judge:1", "Correctness judge 1"],
  ["correctness:llm_judge:judge", "Correctness judge"],
  ["tone:llm_judge:llama3:8b", "Tone judge llama3:8b"],
  ["chat_quality:classifier:words-1", "Chat quality classifier words-1"],
  ["no_overpayment:deterministic:1", "No overpayment check"],
  ["no_overpayment:deterministic:2", "No overpayment check 2"],
  ["quality:human:1", "Quality reviewers"],
  ["not a key", "not a key"],
])("%s is called %s", (key, name) => expect(evaluatorName(key)).toBe(name));
