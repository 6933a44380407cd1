import { expect, test } from "vitest";
import { aCase, newTask, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { flawless, judgedTask } from "@/test/judged";

const app = testConsole();

test("a task's next step and contents follow its use, alone and in the list", async () => {
  const task = await judgedTask(app);
  const { owner, path, name } = task;
  async function read() {
    const progress = await owner.get(`${path}/progress`);
    expect((await owner.get("/overview")).tasks.find((it) => it.task === name).progress).toEqual(progress);
    const { has } = await owner.get(path);
    return [
      progress.reached.join(),
      progress.next.text,
      Object.keys(has)
        .filter((it) => has[it])
        .join(),
    ];
  }
  expect(await read()).toEqual(["", "Bring in the first cases", ""]);
  await task.send(1, ...flawless());
  expect(await read()).toEqual(["cases", "Sample cases for people to label", ""]);
  await task.label();
  expect(await read()).toEqual(["cases,labels,judge", "Propose a handoff to Quality judge a", "labels,samples"]);
  await owner.put(`${path}/evaluators/quality:llm_judge:a/mute`);
  expect((await owner.get(`${path}/health`)).graders).toMatchObject([{ muted: true }]);
  const governor = await app.person("governor");
  const { id } = await owner.post(`${path}/motions`, {
    kind: "succession",
    candidate: "quality:llm_judge:a",
    reason: "It is good",
  });
  expect(await read()).toEqual(["cases,labels,judge", `Wait for the votes on motion ${id}`, "labels,samples,motions"]);
  expect((await governor.get(`${path}/progress`)).next.text).toBe(`Vote on motion ${id}`);
  // A change of the policy makes the motion stale.
  await owner.patch(`${path}/policy`, { minLabels: 31 });
  expect((await read())[1]).toBe("Propose a handoff to Quality judge a");
});

test("an owner is offered the disputes that they may rule on, and a case is found only within reach", async () => {
  const labeller = await app.person("owner");
  const [mine, other] = [await newTask(labeller), await newTask(labeller)];
  const limited = await app.person("owner", { tasks: [mine.name] });
  const [first, second] = [await app.person("reviewer"), await app.person("reviewer")];
  for (const { name, path } of [mine, other]) {
    await labeller.post(`${path}/cases`, { cases: ["a/1 %", "b", "c"].map((id) => aCase(id)) });
    await putLabels(app, first, name, { "a/1 %": "pass", b: "pass", c: "pass" });
    await putLabels(app, second, name, { "a/1 %": "fail", c: "pass" });
  }
  await putLabels(app, labeller, mine.name, { b: "fail" });

  const disputesOf = async (person) => (await person.get("/disputes")).disputes.map(({ task, cases }) => [task, cases]);
  expect(await disputesOf(limited)).toEqual([[mine.name, 2]]);
  expect(await disputesOf(labeller)).toEqual([
    [mine.name, 1],
    [other.name, 1],
  ]);

  const find = async (person, id) =>
    (await person.get(`/cases?${new URLSearchParams({ id })}`)).cases.map(({ task }) => task);
  expect(await find(labeller, "a/1 %")).toEqual([mine.name, other.name]);
  expect(await find(limited, "a/1 %")).toEqual([mine.name]);
  expect(await find(labeller, "%")).toEqual([]);
});
