import { Agent, request } from "node:http";
import { addPerson } from "@/test/http";
import { finishImport, simulatedCase, simulatedImport, startImport } from "@/test/simulated";
import { range } from "@/test/workload";
import { percentile, timed, type Measurement, type Scenario } from "../scenario";
import { promoteToHotl, seedTask } from "../seed";

const SENDERS = 64;
const LABELLED = 1_000;
const WARM_UP_MS = 3_000;
const MEASURED_MS = 5_000;
const TARGET = { gain: 5, p95Ms: 150 };

/** The senders share the machine with the server, and `fetch` would take more of it than the server does. */
function poster(url: string, key: string) {
  const agent = new Agent({ keepAlive: true });
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const post = (path: string, body?: object) =>
    new Promise<{ decision?: string }>((resolve, reject) => {
      const sent = request(`${url}/api/v1${path}`, { method: "POST", agent, headers }, (response) => {
        let text = "";
        response.setEncoding("utf8").on("data", (part) => (text += part));
        response.on("error", reject).on("end", () => {
          if (response.statusCode === 200) resolve(JSON.parse(text));
          else reject(new Error(`POST ${path}: ${response.statusCode} ${text}`));
        });
      });
      sent.on("error", reject).end(body && JSON.stringify(body));
    });
  return { post, close: () => agent.destroy() };
}

export const live: Scenario = {
  name: "live",
  async run({ admin, isBaseline }) {
    const seeded = await seedTask(admin, LABELLED);
    const { task, path } = seeded;
    await finishImport(admin, await startImport(admin, simulatedImport(task, range(0, LABELLED), LABELLED)));
    await promoteToHotl(admin, (await addPerson(admin, ["governor"])).api, seeded);
    const { key } = await admin.post("/keys", { name: `${task} runtime`, kind: "pipeline" });
    const { post, close } = poster(admin.url, key);
    let next = LABELLED;

    type Way = (sent: ReturnType<typeof simulatedCase>) => ReturnType<typeof post>;
    const twoCalls: Way = (sent) =>
      post(`${path}/cases`, { cases: [sent] }).then(() => post(`${path}/cases/${sent.id}/gate`));
    const oneCall: Way = (sent) => post(`${path}/gate`, { case: sent });

    /** Each sender waits for the gate's answer before it sends its next case. */
    async function sendFor(ms: number, way: Way) {
      const waits: number[] = [];
      const until = performance.now() + ms;
      async function sendOne() {
        const sent = simulatedCase(next++);
        const { decision } = await way(sent);
        const expected = sent.verdicts[0]!.verdict === "pass" ? "allow" : "block";
        if (decision !== expected) throw new Error(`The gate said ${decision} of ${sent.id}, not ${expected}.`);
      }
      async function sender() {
        while (performance.now() < until) waits.push(await timed(sendOne));
      }
      const took = await timed(() => Promise.all(Array.from({ length: SENDERS }, sender)));
      return { rate: waits.length / (took / 1000), p95: percentile(waits, 0.95) };
    }

    async function measure(what: string, way: Way, gainAtLeast?: number): Promise<Measurement[]> {
      const { rate, p95 } = await sendFor(MEASURED_MS, way);
      return [
        { what: `Live, ${SENDERS} senders: ${what}`, value: rate, unit: "cases/s", gainAtLeast },
        { what: `Live, p95: ${what}`, value: p95, unit: "ms", atMost: TARGET.p95Ms },
      ];
    }

    try {
      await sendFor(WARM_UP_MS, twoCalls);
      const measured = await measure("a case, then its gate call", twoCalls, TARGET.gain);
      return isBaseline ? measured : [...measured, ...(await measure("both in one call", oneCall))];
    } finally {
      close();
    }
  },
};
