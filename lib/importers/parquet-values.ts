import { parquetSchema, type FileMetaData, type SchemaTree } from "hyparquet";
import { cellOf } from "./columns";
import { parseRecord } from "./json-stream";
import { asRecord, isRecord } from "./row";

type Read = (value: unknown) => unknown;

export const PARSERS = {
  jsonFromBytes: (bytes: Uint8Array) => bytes && parseRecord(new TextDecoder().decode(bytes)),
};

/**
 * For each named column, how its values become what the same row would hold in JSON. `tally` counts their text.
 * It takes the type off columns of whole decimals in `metadata`, since the decoder would round them, and they hold ids.
 */
export function cellReaders(metadata: FileMetaData, names: string[]) {
  const tally = { characters: 0 };

  function plain(value: unknown, single: boolean): unknown {
    if (typeof value === "string") {
      tally.characters += value.length;
      return value;
    }
    if (typeof value === "number") {
      if (!Number.isFinite(value)) return Number.isNaN(value) ? null : String(value);
      return single ? asWritten(value) : value;
    }
    if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    if (value instanceof Date) return value.toJSON();
    if (value instanceof Uint8Array) return plain(Buffer.from(value).toString("hex"), single);
    if (Array.isArray(value)) return value.map((it) => plain(it, single));
    if (!isRecord(value)) return value ?? null;
    return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, plain(it, single)]));
  }

  const features = huggingFaceFeatures(metadata);
  function readerOf(column: SchemaTree): Read {
    const { element } = column;
    const feature = asRecord(features[element.name]);
    const classes = feature._type === "ClassLabel" && feature.names;
    // A class's number says nothing of its meaning, and -1 is no label.
    if (Array.isArray(classes)) return (value) => (value == null ? null : (classes[Number(value)] ?? null));
    if (element.converted_type === "DECIMAL" && !element.scale && element.type !== "BYTE_ARRAY") {
      element.converted_type = element.logical_type = undefined;
      return (value) => plain(value instanceof Uint8Array ? signedInteger(value) : value, false);
    }
    const single = holdsSingles(column);
    return (value) => plain(value, single);
  }

  const columns = parquetSchema(metadata).children.filter(({ element }) => names.includes(element.name));
  return { tally, readers: columns.map((column) => [column.element.name, readerOf(column)] as const) };
}

function huggingFaceFeatures({ key_value_metadata }: FileMetaData) {
  const text = key_value_metadata?.find(({ key }) => key === "huggingface")?.value;
  return asRecord(text && cellOf(asRecord(parseRecord(text)), "info.features"));
}

const holdsSingles = ({ element, children }: SchemaTree): boolean =>
  element.type === "FLOAT" || children.some(holdsSingles);

/** A 32-bit 0.7 widens to 0.699999988, which would fall under a pass line of 0.7. This gives 0.7 back. */
function asWritten(value: number) {
  for (let digits = 6; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

const signedInteger = (bytes: Uint8Array) =>
  BigInt.asIntN(bytes.length * 8, BigInt(`0x0${Buffer.from(bytes).toString("hex")}`));
