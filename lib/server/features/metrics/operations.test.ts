import { expect, test } from "vitest";
import { jobs } from "@/lib/server/main/jobs";
import { claimJobs } from "@/lib/server/platform/jobs/claim-jobs";
import { runJob } from "@/lib/server/platform/jobs/define-job";
import { enqueueStored } from "@/lib/server/platform/jobs/enqueue";
import { describeError } from "@/lib/server/platform/log/log";
import { aCase, judgeKey, newTask, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";

const app = testConsole();

async function scrape(key) {
  const lines = (await key.get("/metrics")).split("\n").filter((line) => line && !line.startsWith("#"));
  return Object.fromEntries(lines.map((line) => [line.replace(/ \S+$/, ""), Number(line.split(" ").at(-1))]));
}

test("metrics give each grader's rates and age and the queue's depth, and no rate without data", async () => {
  const owner = await app.person("owner");
  const [{ name, path }, other] = [await newTask(owner), await newTask(owner)];
  const ids = Array.from({ length: 40 }, (_, id) => id);
  // Of the 20 gold fails the judge catches 15, and it passes all 20 gold passes.
  await owner.post(`${path}/cases`, { cases: ids.map((id) => aCase(id, { a: id < 15 ? "fail" : "pass" })) });
  await owner.post(`${path}/samples`, { properties: ["quality"], size: 40 });
  const key = await app.key("read");
  const judge = `task="${name}",evaluator="${judgeKey()}"`;

  const before = await scrape(key);
  expect(before[`touchstone_review_queue_depth{task="${name}"}`]).toBe(40);
  expect(Object.keys(before).filter((metric) => metric.startsWith("touchstone_grader_tpr"))).toEqual([]);

  await putLabels(app, owner, name, Object.fromEntries(ids.map((id) => [id, id < 20 ? "fail" : "pass"])));
  app.advance(2);
  expect(await scrape(key)).toMatchObject({
    [`touchstone_grader_tpr{${judge},bound="estimate"}`]: 0.75,
    [`touchstone_grader_tnr{${judge},bound="estimate"}`]: 1,
    [`touchstone_grader_calibration_age_days{${judge}}`]: 2,
    [`touchstone_review_queue_depth{task="${name}"}`]: 0,
    [`touchstone_cases{task="${name}"}`]: 40,
    'touchstone_http_request_duration_seconds_count{route="GET /metrics",status="200"}': 1,
  });

  const limited = Object.keys(await scrape(await app.key("read", { tasks: [other.name] })));
  expect(limited).toContain(`touchstone_cases{task="${other.name}"}`);
  expect(limited.filter((metric) => !metric.includes(`task="${other.name}"`))).toEqual([]);
});

test("jobs that 0.1.0 queued, with no lane or target, count in their lanes for the admin and in the metrics", async () => {
  await app.db.execute`DELETE FROM pgboss.job`;
  const startAfter = new Date(Date.now() - 120_000);
  await enqueueStored(app.db, { name: "deliver-webhook", data: { id: 0, attempt: 1 } }, { startAfter });
  await enqueueStored(app.db, { name: "run-evaluator", data: { runnableId: 0 } });
  const { lanes } = await (await app.person("admin")).get("/lanes");
  expect(lanes.filter(({ due }) => due)).toMatchObject([
    { lane: "judges", due: 1 },
    { lane: "webhooks", due: 1, oldest: { job: "deliver-webhook", dueAt: startAfter.toISOString() } },
  ]);
  const metrics = await scrape(await app.key("read"));
  expect(metrics).toMatchObject({
    'touchstone_jobs{state="due"}': 2,
    'touchstone_lane_jobs{lane="webhooks",state="due"}': 1,
    'touchstone_lane_oldest_job_seconds{lane="imports"}': 0,
  });
  expect(metrics['touchstone_lane_oldest_job_seconds{lane="webhooks"}']).toBeGreaterThan(119);

  const claimed = await claimJobs(app.db, []);
  expect(claimed.map(({ lane }) => lane)).toEqual(["webhooks", "judges"]);
  for (const { job } of claimed) await runJob(jobs, { ...app.context(), signal: new AbortController().signal }, job);
});

test("a logged error of the database has its code, and not the value that caused it", async () => {
  const error = await app.db.query`SELECT ${"private\ntext"}::text::int`.catch((it) => it);
  expect(error.message).toContain("private");
  expect(describeError(error)).toMatchObject({ sqlState: "22P02" });
  expect(JSON.stringify(describeError(error))).not.toMatch(/private|\btext\b/);
});
