import { expect, expectAccessible, importTable, test, unique } from "./support";

test("a judge that fails in three classes is one problem and one notice, until it is muted", async ({ person }) => {
  const task = unique("alerts");
  const { api } = await person(["owner"]);
  const { page } = await person(["owner"], { tasks: [task] });
  const auditor = await person(["auditor"], { tasks: [task] });
  const rows = Array.from(
    { length: 15 },
    (_, id) => `${id},q${id},a${id},${["sums", "dates", "<b>"][id % 3]},fail,pass`,
  );
  const mapping = {
    ...{ task, id: "id", input: "input", output: "output", class: "class", selection: "random" },
    labels: [{ column: "gold" }],
    verdicts: [{ column: "tried", technique: "llm_judge", version: "tried" }],
  };
  await importTable(api, mapping, ["id,input,output,class,gold,tried", ...rows].join("\n"));
  await api.post(`/tasks/${task}/monitor`);

  await page.goto("/inbox");
  const notices = page.getByRole("list", { name: "Inbox" }).getByRole("listitem");
  await expect(notices).toHaveText([/judge tried is below the bar.*in the classes .*“<b>”/]);

  const alertsOn = (it) => it.getByRole("region", { name: "Alerts", exact: true });
  const problems = alertsOn(page).getByRole("list", { name: "Alerts" }).getByRole("listitem");
  await page.goto(`/tasks/${task}/drift`);
  await expect(problems).toHaveCount(1);
  await problems.getByText("Its 4 alerts").click();
  await expect(problems.getByRole("term")).toHaveCount(4);
  await expectAccessible(page);
  await problems.getByRole("link", { name: "dates", exact: true }).click();
  await expect(page.getByRole("list", { name: "Cases" }).getByRole("listitem")).toHaveCount(5);
  await page.goBack();

  await problems.getByRole("button", { name: "Mute" }).click();
  await page.getByRole("button", { name: "Mute its alerts" }).dblclick();
  await expect(problems).toHaveCount(0);
  await auditor.page.goto(`/tasks/${task}/drift`);
  await expect(alertsOn(auditor.page)).toContainText(/judge tried.*Muted by /);
  await expect(auditor.page.getByRole("button", { name: "Unmute" })).toHaveCount(0);

  await alertsOn(page).getByRole("button", { name: "Unmute" }).click();
  await expect(problems).toHaveCount(1);
});
