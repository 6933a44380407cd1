import { completion, type startModelServer } from "./model-server";

type Request = Awaited<ReturnType<typeof startModelServer>>["requests"][number];

export const FLAWS = ["late", "rude", "overpaid"];

const holds = (text: string, flaw: string) => text.includes(`is ${flaw}`);
const systemOf = ({ body }: Request) => body.messages[0]!.content;

export const isRewriting = (request: Request) => systemOf(request).startsWith("You revise the prompt");

/**
 * A simulated model whose accuracy depends on its prompt. As a judge it fails work that says it "is rude" only if its
 * prompt says "is rude" too. Asked to rewrite a prompt, it adds the first flaw in the mistakes that the prompt lacks.
 */
export function promptedJudge(request: Request) {
  const { user, body } = request;
  if (isRewriting(request)) {
    const prompt = /the prompt to revise\n([^]*?)\n>>>END/.exec(user)![1]!;
    const mistakes = user.slice(user.indexOf("Mistake 1."));
    const flaw = FLAWS.find((it) => holds(mistakes, it) && !holds(prompt, it));
    return completion({ diagnosis: "It misses a flaw.", prompt: `${prompt} Fail work that is ${flaw}.` });
  }
  const flaw = FLAWS.find((it) => holds(user, it) && holds(systemOf(request), it));
  const [verdict, reason] = flaw ? ["fail", `It is ${flaw}.`] : ["pass", "Nothing is amiss."];
  const ids = body.response_format?.json_schema.schema.properties.criteria?.items.properties.criterionId.enum;
  const criteria = ids?.map((criterionId) => ({ criterionId, reason, evidenceRefs: ["output"], result: verdict }));
  return completion({ criteria, reason, verdict });
}
