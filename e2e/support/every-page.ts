import { readdirSync } from "node:fs";
import { finishImport, startImport } from "../../test/simulated";

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((it) => it.replaceAll("\\", "/"));

/** The app's routes, such as /tasks/[task]/cases, read from its folders. */
const routes = () =>
  filesUnder("app")
    .filter((file) => /(^|\/)page\.tsx$/.test(file))
    .map((file) => `/${file.replaceAll(/\([^/]+\)\/|\/?page\.tsx$/g, "")}`.replace(/(.)\/$/, "$1"));

/** For each route under a task that needs more than the task's name, the addresses that stand for it. */
async function taskAddresses(api, path) {
  const get = async (list, query = "") => (await api.get(`${path}/${list}${query}`))[list];
  const { evaluators: judges } = await api.get(`${path}/calibration`);
  const versus = ({ key, property }, at) => {
    const rival = judges.slice(at + 1).find((it) => it.property === property);
    return `/compare?a=${key}${rival ? `&b=${rival.key}` : ""}`;
  };
  return {
    "/judges/[key]": judges.map(({ key }) => `/judges/${key}`),
    "/drift": judges.map(({ key }) => `/drift?evaluator=${key}`),
    "/compare": judges.map(versus),
    "/cases/[id]": (await get("cases", "?limit=1&gold=any")).map(({ id }) => `/cases/${encodeURIComponent(id)}`),
    "/evaluators/[id]": (await get("runnables")).map(({ id }) => `/evaluators/${id}`),
    "/evaluators/rubrics/[ref]": (await get("rubrics")).map(({ ref }) => `/evaluators/rubrics/${ref}`),
    "/releases/suites/[name]": (await get("suites")).map(({ name }) => `/releases/suites/${name}`),
  };
}

/** Forms that look the same on every task. */
const ON_ONE_TASK = ["/evaluators/new", "/evaluators/rubrics", "/releases/edit"];

/** The same for the other routes. The demo has no import and no label by this reviewer, so this makes one of each. */
async function otherAddresses(admin, reviewer) {
  const mapping = { task: "imported_beside_the_demo", id: "id", input: "input", output: "output" };
  const imported = await startImport(admin, { mapping, file: new Blob(["id,input,output\n1,Question,Answer"]) });
  await finishImport(admin, imported);
  const { assignment, properties } = await reviewer.post("/review/next", {});
  const labels = properties.map(({ property }) => ({ property, verdict: "pass" }));
  await reviewer.post(`/review/${assignment}/label`, { labels });
  const { token } = await admin.post("/invitations", { email: "invited@example.com", roles: ["reviewer"] });
  const reset = await admin.post(`/people/${(await reviewer.get("/me")).id}/password-reset`);
  const manual = filesUnder("docs").filter((file) => file.endsWith(".md") && file !== "README.md");
  return {
    "/motions/[id]": (await admin.get("/motions")).motions.map(({ id }) => `/motions/${id}`),
    "/import/[id]": [`/import/${imported}`],
    "/review/history/[assignment]": [`/review/history/${assignment}`],
    "/join": [`/join?token=${token}`, "/join?token=dead"],
    "/reset-password": [`/reset-password?token=${reset.token}`],
    "/manual/[[...page]]": ["/manual", ...manual.map((file) => `/manual/${file.replace(/\.md$/, "")}`)],
  };
}

/** Holding a case for review hides its verdicts from the holder, so the admin, who checks figures, holds none. */
function visitorOf(route) {
  if (["/sign-in", "/set-up", "/join", "/reset-password"].includes(route)) return "stranger";
  return route.startsWith("/review/") ? "reviewer" : "admin";
}

/** Every page of a console that holds the demo. A route with no address throws, so that a new page is not forgotten. */
export async function everyPage(admin, reviewer) {
  const tasks = (await admin.get("/tasks")).tasks.map(({ task }) => task).filter((it) => it.startsWith("demo_"));
  const ofTask = await Promise.all(tasks.map((task) => taskAddresses(admin, `/tasks/${task}`)));
  const others = await otherAddresses(admin, reviewer);
  return routes().flatMap((route) => {
    const [, rest] = /^\/tasks\/\[task\](.*)$/.exec(route) ?? [];
    const paths =
      rest === undefined
        ? (others[route] ?? [route])
        : tasks
            .slice(0, ON_ONE_TASK.includes(rest) ? 1 : undefined)
            .flatMap((task, at) => (ofTask[at][rest] ?? [rest]).map((path) => `/tasks/${task}${path}`));
    if (!paths.length || paths.some((path) => path.includes("[")))
      throw new Error(`Give ${route} an address in e2e/support/every-page.ts.`);
    return paths.map((path, nth) => ({ route, path, nth, visitor: visitorOf(route) }));
  });
}
