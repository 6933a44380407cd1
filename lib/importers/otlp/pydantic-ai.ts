import { asRecord, asRecords, asText } from "../row";
import { structured, withInstructions, withoutReasoning } from "./messages";
import { attributesLike, type Dialect } from "./call";
import { genAi } from "./gen-ai";

/** The agents behind Pydantic Evals' LLMJudge. What they say is a verdict's reason, not work to be judged. */
const JUDGE_AGENT = /^judge_(input_)?output(_expected)?$/;
/** How the framework's own request for another try ends. It is sent in the user's role. */
const RETRY = "Fix the errors and try again.";

/** Pydantic AI. Its evaluations name the span of the agent's run, so that span is the case. */
export const pydanticAi: Dialect = (seen) => {
  const { attributes, scope, parent } = seen;
  const history = attributes["pydantic_ai.all_messages"];
  if (history === undefined && scope !== "pydantic-ai") return undefined;
  const agent = asText(attributes["gen_ai.agent.name"] ?? attributes.agent_name);
  if (JUDGE_AGENT.test(agent ?? "")) return null;
  if (history === undefined) {
    const call = genAi(seen);
    return call?.kind === "model" && agent && parent ? { ...call, kind: "step" } : call;
  }
  const { asked, steps } = splitHistory(structured(history));
  return {
    kind: "run",
    input: withInstructions(asked, structured(attributes["gen_ai.system_instructions"])),
    output: structured(attributes.final_result),
    model: attributes.model_name,
    metadata: { ...attributesLike(attributes, /^gen_ai\.aggregated_usage\./), ...(steps.length > 0 && { steps }) },
  };
};

/** The conversation up to what the user last said, and what the agent did between that and its last message. */
function splitHistory(history: unknown) {
  if (!Array.isArray(history)) return { asked: history, steps: [] };
  const lastPrompt = history.findLastIndex(isFromUser);
  // A run may have instructions and no prompt.
  const end = lastPrompt >= 0 ? lastPrompt + 1 : Math.max(0, history.findIndex(isFromModel));
  const steps = history.slice(end, history.findLastIndex(isFromModel));
  return { asked: history.slice(0, end), steps: asRecords(withoutReasoning(steps)) };
}

const isFromModel = (message: unknown) => asRecord(message).role === "assistant";

function isFromUser(message: unknown) {
  const { role, parts } = asRecord(message);
  const said = asRecords(parts).filter(
    (it) => it.type !== "tool_call_response" && !asText(it.content)?.endsWith(RETRY),
  );
  return role === "user" && said.length > 0;
}
