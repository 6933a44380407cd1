import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openTestDatabase } from "@/test/database";
import { arrayOf } from "./unnest";

let database;
beforeAll(async () => void (database = await openTestDatabase()));
afterAll(() => database.close());

const times = fc.date({ min: new Date("1000-01-01Z"), max: new Date("9998-12-31Z"), noInvalidDate: true });
const texts = fc.oneof(
  fc.constantFrom("", "NULL", '{"\\,}'),
  fc.string({ unit: "binary" }).map((text) => text.replaceAll("\0", "")),
);

test.each([
  ["int", fc.integer(), "cell"],
  ["float8", fc.double({ noNaN: true }).filter((it) => !Object.is(it, -0)), "cell"],
  ["bool", fc.boolean(), "cell"],
  ["text", texts, "cell"],
  ["timestamptz", times, "cell"],
  ["bytea", fc.uint8Array().map((bytes) => Buffer.from(bytes).toString("hex")), "encode(cell, 'hex')"],
  ["jsonb", fc.constantFrom("[1]", '"a"', '{"a": null}'), "cell::text"],
])("a list of %s, short or long and with gaps, reaches the database as it was", async (type, cell, read) => {
  const lists = fc.sample(fc.array(fc.option(cell), { maxLength: 12 }), { seed: 8, numRuns: 40 });
  for (const cells of lists) {
    const { text, values } = arrayOf(cells, type);
    const rows = await database.db.queryText(`SELECT ${read} AS cell FROM unnest(${text}) AS cell`, ...values);
    expect(rows.map((row) => row.cell)).toEqual(cells);
  }
});
