import { stringify } from "yaml";
import { TextDiff } from "@/components/governance/text-diff";
import { suiteSchema, type NewSuite } from "@/lib/schemas/suite";

const bodySchema = suiteSchema.omit({ version: true, createdAt: true });

/** Parsing puts the fields in one order, which the database does not keep. */
const toYaml = (suite?: NewSuite | null) => (suite ? stringify(bodySchema.parse(suite)) : "");

export function SuiteDiff({ before, after }: { before?: NewSuite | null; after?: NewSuite | null }) {
  return <TextDiff before={toYaml(before)} after={toYaml(after)} />;
}
