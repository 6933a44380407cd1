import { quote } from "@/lib/common/problem";
import { evidencePacketSchema, type EvidencePacket } from "@/lib/schemas/ingest";
import { spellTag } from "@/lib/common/tags";
import { REVIEW_LIMITS } from "@/lib/schemas/review";
import { unpackCell } from "./cell-json";
import { isBlank } from "./columns";
import { FileFault, isRecord } from "./row";
import { wordOf } from "./words";

/** Retrieved context as a case's evidence: one item for a text, and one for each member of a list. */
export function readEvidence(value: unknown): EvidencePacket | undefined {
  const cell = unpackCell(value);
  // An export writes the packet itself, or its items.
  const isPacket = isRecord(cell) ? "items" in cell : Array.isArray(cell) && isRecord(cell[0]);
  const packet = isPacket ? evidencePacketSchema.safeParse(isRecord(cell) ? cell : { items: cell }).data : undefined;
  if (packet) return packet;
  const passages = (Array.isArray(cell) ? cell : [cell]).filter((passage) => !isBlank(passage));
  return passages.length
    ? { items: passages.map((content, at) => ({ ref: `context-${at + 1}`, content })) }
    : undefined;
}

/** A label's failure modes: a list, or a text with commas, semicolons or bars between them. */
export function readTags(value: unknown) {
  const cell = unpackCell(value);
  // Label Studio's CSV holds several choices as {"choices": [...]}.
  const list = isRecord(cell) ? cell.choices : cell;
  const given = Array.isArray(list) ? list.filter((tag) => tag != null).map(wordOf) : wordOf(cell).split(/[,;|\n]/);
  const spelt = given.map(spellTag);
  const tags = [...new Set(spelt.filter(Boolean))].sort();
  if (tags.length > REVIEW_LIMITS.tags) throw new FileFault(`A label may have ${REVIEW_LIMITS.tags} tags.`);
  const faulty = tags.find((tag) => tag.length > REVIEW_LIMITS.tagLength || tag.includes("\0") || !tag.isWellFormed());
  if (faulty)
    throw new FileFault(`The tag ${quote(faulty)} is not plain text of at most ${REVIEW_LIMITS.tagLength} characters.`);
  return tags;
}
