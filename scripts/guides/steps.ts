import { setTimeout as sleep } from "node:timers/promises";
import type { KeyKind } from "@/lib/schemas/roles";
import type { RunnableView } from "@/lib/schemas/runnable";
import { caller, signIn, type Caller } from "@/test/http";
import type { Terminal } from "./terminal";

export const BUILT = "/tasks/support_from_labels";
const FIRST_PROMPT = "You check a parcel carrier's replies to its customers. Fail a reply that does not help.";
const SECOND_PROMPT = `${FIRST_PROMPT} Also fail one that promises a delivery day, an instant refund or unlimited cover.`;

async function until(what: string, holds: () => Promise<boolean>) {
  for (const deadline = Date.now() + 120_000; !(await holds()); await sleep(250))
    if (Date.now() > deadline) throw new Error(`Waited two minutes for ${what}.`);
}

/** What the guides have their reader do in the console, done by the calls that those screens make. */
export function stepsFor({ admin, terminal, modelUrl }: { admin: Caller; terminal: Terminal; modelUrl: string }) {
  let governor: Caller;
  let draft: RunnableView | undefined;
  let motion: { id: number; evidenceSha256: string };

  async function makeKey(variable: string, kind: KeyKind) {
    terminal.env[variable] = (await admin.post("/keys", { name: `A ${kind} key`, kind })).key;
  }

  async function join(name: string, email: string, role: string) {
    const password = crypto.randomUUID();
    const { token } = await admin.post("/invitations", { email, roles: [role] });
    await caller(admin.url).post("/invitations/accept", { token, name, password });
    return signIn(admin.url, { email, password });
  }

  async function tryDraft(version: string, prompt: string) {
    const method = { kind: "judge", endpoint: "stand-in", model: "scripted", prompt };
    draft = await admin.post(`${BUILT}/runnables`, { property: "quality", version, method, from: draft?.id });
    await admin.post(`${BUILT}/runnables/${draft!.id}/run`, {});
    await until("the trial", async () => (await admin.get(`${BUILT}/runnables/${draft!.id}`)).run.status === "done");
  }

  async function propose(proposal: object) {
    motion = await admin.post("/tasks/support/motions", proposal);
  }

  const steps: Record<string, () => Promise<unknown>> = {
    "explore the demo": () => admin.post("/demo"),
    "make an import key and a read key": async () => {
      await makeKey("IMPORT_KEY", "import");
      await makeKey("TOUCHSTONE_API_KEY", "read");
    },
    "make a pipeline key": () => makeKey("PIPELINE_KEY", "pipeline"),
    "write and try v1": async () => {
      const models = [{ name: "scripted", inputUsd: 1, outputUsd: 4 }];
      await admin.post("/endpoints", { name: "stand-in", url: modelUrl, models });
      await tryDraft("v1", FIRST_PROMPT);
    },
    "write and try v2": () => tryDraft("v2", SECOND_PROMPT),
    "register v2": async () => {
      await admin.post(`${BUILT}/runnables/${draft!.id}/registration`, {});
      const { sealed } = await admin.get(`${BUILT}/test-set?property=quality`);
      const pairs = async () => (await admin.get(`${BUILT}/calibration`)).evaluators[0].pairs;
      await until("verdicts on the test set", async () => (await pairs()) === sealed);
    },
    "invite a governor": async () => (governor = await join("Example governor", "governor@example.com", "governor")),
    "invite a reviewer": () => join("Example reviewer", "reviewer@example.com", "reviewer"),
    "propose the handoff": () =>
      propose({
        kind: "succession",
        candidate: "quality:llm_judge:judge_v2",
        reason: "It meets the bar, overall and in every class.",
      }),
    "propose the promotion": () =>
      propose({ kind: "autonomy", to: "hotl", reason: "The judge stops bad replies, so no one need approve each." }),
    approve: () =>
      governor.post(`/motions/${motion.id}/votes`, {
        decision: "approve",
        evidenceSha256: motion.evidenceSha256,
        reason: "The evidence is enough.",
      }),
  };

  return {
    take(name: string) {
      if (!steps[name]) throw new Error(`scripts/guides/steps.ts has no step "${name}".`);
      return steps[name]();
    },
  };
}
