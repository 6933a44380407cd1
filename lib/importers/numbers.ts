import { quote } from "@/lib/common/problem";
import type { Mapping } from "@/lib/schemas/import";
import { FileFault } from "./row";

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([. ']\d{3})+(,\d+)?$/,
};

const SET_MARK = 'Set the decimal mark (decimalMark) to "," or ".".';

function withMark(text: string, mark: "." | ",") {
  const digits = GROUPED[mark].test(text) ? text.replace(mark === "." ? /[, ']/g : /[. ']/g, "") : text;
  if (mark === "," && digits.includes(".")) return undefined;
  const plain = mark === "," ? digits.replace(",", ".") : digits;
  return PLAIN.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

/** The number that a cell holds, or undefined if it holds none. Throws for one such as 1,234, which could be two. */
export function readNumber(value: unknown, decimalMark?: Mapping["decimalMark"]): number | undefined {
  if (typeof value === "number" || typeof value === "bigint") {
    return Number.isFinite(Number(value)) ? Number(value) : undefined;
  }
  if (typeof value !== "string" || value.length > 100) return undefined;
  const text = value.normalize("NFKC").trim().replace("\u2212", "-");
  if (decimalMark) return withMark(text, decimalMark);
  const point = withMark(text, ".");
  if (PLAIN.test(text)) return point;
  const comma = withMark(text, ",");
  if (point === undefined || comma === undefined || point === comma) return point ?? comma;
  throw new FileFault(`${quote(text)} may be ${comma} or ${point}. ${SET_MARK}`);
}

/**
 * Reads one file's numbers. 13.500 has a decimal point, unless the file writes other numbers with a decimal comma, or
 * the number `mayBeThousands`. Then it throws.
 */
export function numberReader(decimalMark?: Mapping["decimalMark"]) {
  let open: string | undefined, withComma: string | undefined;
  return (value: unknown, mayBeThousands = false) => {
    const number = readNumber(value, decimalMark);
    if (decimalMark || number === undefined || typeof value !== "string") return number;
    const [point, comma] = [readNumber(value, "."), readNumber(value, ",")];
    if (point === comma || comma === undefined) return number;
    if (mayBeThousands && point !== undefined)
      throw new FileFault(`${quote(value)} may be ${comma} or ${point}. ${SET_MARK}`);
    if (point === undefined) withComma ??= value;
    else open ??= value;
    if (!open || !withComma) return number;
    const doubt = `${quote(open)} may be ${readNumber(open, ",")} or ${readNumber(open, ".")}`;
    throw new FileFault(`${doubt}, since the file also has ${quote(withComma)}. ${SET_MARK}`);
  };
}

/** The two parts of a score that says what it is out of, as 90%, 4/5 and "4 out of 5" do. */
export function splitScore(text: string) {
  if (text.length > 100) return undefined;
  const [, amount, outOf = "100"] =
    /^([^%/]+?) ?(?:%|(?:\/|out of) ?([1-9]\d*))$/i.exec(text.normalize("NFKC").trim()) ?? [];
  return amount ? { amount, outOf: Number(outOf) } : undefined;
}

/** The number that a cell shows, for telling what kind of column it is in. It never throws. */
export function numberIn(value: unknown) {
  const amount = (typeof value === "string" && splitScore(value)?.amount) || value;
  return readNumber(amount, ".") ?? readNumber(amount, ",");
}
