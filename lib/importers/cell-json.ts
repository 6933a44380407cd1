import { parseJson } from "@/lib/common/json";
import { isProblem } from "@/lib/common/problem";

const FENCE = /^```(?:json)?|```$/g;
const PYTHON_TOKEN =
  /('[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*")(\s+(?=['"]))?|\b(?:True|False|None|nan|NaN)\b/gs;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)/gs;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

const unescaped = (literal: string) =>
  literal
    .slice(1, -1)
    .replace(ESCAPE, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
    );

/** pandas writes a list or a dict to CSV as Python prints it, and NumPy prints no commas between an array's texts. */
const pythonAsJson = (text: string) =>
  text.replace(PYTHON_TOKEN, (token, literal?: string, gap?: string) => {
    if (literal) return JSON.stringify(unescaped(literal)) + (gap ? "," : "");
    return token === "True" || token === "False" ? token.toLowerCase() : "null";
  });

function parsed(text: string) {
  try {
    return parseJson(text) as object;
  } catch (error) {
    if (isProblem(error)) return undefined;
    throw error;
  }
}

/** The list or object that a cell holds as text, written as JSON or by Python. Any other value is given back as it is. */
export function unpackCell(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*(```(json)?\s*)?[[{]/.test(value)) return value;
  const text = value.trim().replace(FENCE, "").trim();
  if (!/[\]}]$/.test(text)) return value;
  return parsed(text) ?? parsed(pythonAsJson(text)) ?? value;
}
