import { parse } from "lossless-json";
import { z } from "zod";
import { quote } from "@/lib/common/problem";

export type Reading<T> = { value: T } | { fault: string };

const REASONING_OPENS = /^\s*(?:<(think|thinking|thought|reasoning)>|\[THINK\])/;
/** Some chat templates open the block themselves. A tag beside a line break cannot be inside a JSON string. */
const REASONING_CLOSES = /(?<=^|\n)<\/think>|<\/think>(?=\r?\n|$)/;

/** What follows a model's reasoning, which may hold answers that it went on to reject. */
function afterReasoning(text: string) {
  const opened = REASONING_OPENS.exec(text);
  const closing = opened ? (opened[1] ? `</${opened[1]}>` : "[/THINK]") : "</think>";
  const at = opened ? text.indexOf(closing) : text.search(REASONING_CLOSES);
  if (at >= 0) return text.slice(at + closing.length);
  return opened ? "" : text;
}

/** The outermost stretches of a text that open as a JSON object does. One that never closes runs to the end. */
function objectsIn(text: string) {
  const found: string[] = [];
  const opening = /\{\s*["']/g;
  for (let match; (match = opening.exec(text));) {
    let [at, depth, inString] = [match.index, 0, false];
    do {
      const char = text[at++];
      if (char === '"') inString = !inString;
      else if (inString) at += Number(char === "\\");
      else depth += Number(char === "{") - Number(char === "}");
    } while (depth && at < text.length);
    found.push(text.slice(match.index, at));
    opening.lastIndex = at;
  }
  return found;
}

const bare = (text: string) => text.replace(/[\s\\]/g, "");

/**
 * The one JSON object that a model gave as its answer: alone, in a code fence, among prose or after its reasoning.
 * `shown` is the text that it was asked about. A fault completes the sentence "The reply…".
 */
export function readJsonAnswer<T>(reply: string, schema: z.ZodType<T>, shown = ""): Reading<T> {
  const text = afterReasoning(reply);
  const fields = schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
  const objects = objectsIn(text);
  // An object with none of the answer's fields is something that the model quotes.
  const likely = objects.filter((it) => fields.some((name) => it.includes(`"${name}"`) || it.includes(`'${name}'`)));
  const answers = likely.length ? likely : objects;
  const [answer] = answers;
  if (!answer) return { fault: `is not JSON: ${quote(reply)}` };
  if (new Set(answers.map(bare)).size > 1) return { fault: `holds more than one answer: ${quote(text)}` };
  const amongProse =
    text
      .replace(answer, "")
      .replace(/```(json)?/gi, "")
      .trim() !== "";
  if (amongProse && bare(shown).includes(bare(answer)))
    return { fault: `only quotes an answer from the text that it was shown: ${quote(text)}` };
  try {
    // Unlike JSON.parse, this refuses a field that is given twice with two values.
    return { value: schema.parse(parse(answer, null, Number)) };
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    return { fault: `${issue ? `is wrong at /${issue.path.join("/")}` : "is not JSON"}: ${quote(answer)}` };
  }
}
