import { formatCount, formatDay } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import {
  describeProblem,
  isWorse,
  problemNotice,
  SUSPENDED,
  toProblems,
  worstFirst,
  type Problem,
} from "@/lib/rules/monitors/problems";
import { webhookBody } from "@/lib/rules/webhook-message";
import type { Alert } from "@/lib/schemas/alert";
import type { WebhookFormat } from "@/lib/schemas/notification";
import { fillInboxes, tellWebhooks } from "@/lib/server/core/notifications/notify";
import { usersWithPermission } from "@/lib/server/core/people/reach";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { readSettings } from "@/lib/server/platform/config/settings";
import type { Tx } from "@/lib/server/platform/db";

/** Why alerts closed. A `quiet` closing adds nothing to an inbox, though webhooks still hear of it. */
export type Closing = { because: string; quiet?: boolean };

type Context = { task: Task; now: Date };
type Change = { before: Alert[]; after: Alert[]; closing: Closing };
type Message = { kind: string; title: string; message: string; href: string };

/** One bad deploy can trip everything at once. Past this many messages for people, the rest are told in one. */
const MOST_MESSAGES = 5;

const OWNERS = "alerts.manage";

/** Tells of a change to a task's open alerts: webhooks alert by alert, and owners problem by problem. */
export async function announceAlerts(tx: Tx, context: Context, change: Change) {
  await announceToWebhooks(tx, context, change);
  await announceToOwners(tx, context, change);
}

function without(alerts: Alert[], others: Alert[]) {
  const ids = new Set(others.map(({ id }) => id));
  return worstFirst(alerts.filter(({ id }) => !ids.has(id)));
}

const openedMessage = ({ kind, title, message, nextStep }: Alert): Message => ({
  kind: `alert.${kind}`,
  title,
  message,
  href: nextStep.href,
});

/** Its kind does not begin with `alert`, since a receiver may page someone for every kind that does. */
const closedMessage = ({ task, kind, title, openedAt }: Alert, because: string): Message => ({
  kind: `closed.${kind}`,
  title: `Closed: ${title}`,
  message: `${because} It had been open since ${formatDay(openedAt)}.`,
  href: taskPath(task, "drift"),
});

/** Splits a flood, which is given worst first. What concerns a blocking evaluator is never left to the digest. */
function splitFlood<T>({ evaluators }: Task, items: T[], alertOf: (item: T) => Alert) {
  const blocking = new Set(evaluators.filter((it) => it.authority === "blocking").map(({ key }) => key));
  const rest = items.slice(MOST_MESSAGES - 1).filter((item) => {
    const { evaluator, cause } = alertOf(item);
    // Its worst alert of each cause is enough to say so.
    return !blocking.has(evaluator ?? "") || items.find((it) => alertOf(it).cause === cause) !== item;
  });
  const digested = new Set(rest.length > 1 ? rest : []);
  return { singly: items.filter((item) => !digested.has(item)), rest: [...digested].map(alertOf) };
}

const digestOf = ([first, ...others]: Alert[], what: "alerts" | "problems", did: "opened" | "closed"): Message[] =>
  first
    ? [
        {
          kind: did === "opened" ? "alert.digest" : "closed.digest",
          title: `${formatCount(others.length + 1)} more ${what} ${did}`,
          message: `Among them: ${first.title}.`,
          href: taskPath(first.task, "drift"),
        },
      ]
    : [];

/** A program gets every alert. People read Slack, so there a flood is cut short. */
async function announceToWebhooks(tx: Tx, { task, now }: Context, { before, after, closing }: Change) {
  const send = ({ kind, title, message, href }: Message, formats: WebhookFormat[], about?: Alert) => {
    const alert = about && {
      ...{ id: about.id, kind: about.kind, severity: about.severity },
      ...{ cause: about.cause, evaluator: about.evaluator, class: about.class },
    };
    const data = { task: task.name, title, message, url: readSettings().url + href, alert };
    return tellWebhooks(tx, now, task.name, title, (format) =>
      formats.includes(format) ? webhookBody(format, { type: kind, timestamp: now.toISOString(), data }) : null,
    );
  };
  const changes = [
    ["closed", without(before, after), (alert: Alert) => closedMessage(alert, whyClosed(alert, after, closing))],
    ["opened", without(after, before), openedMessage],
  ] as const;
  for (const [did, alerts, messageOf] of changes) {
    const { singly, rest } = splitFlood(task, alerts, (it) => it);
    for (const alert of singly) await send(messageOf(alert), ["plain", "slack"], alert);
    for (const alert of rest) await send(messageOf(alert), ["plain"], alert);
    for (const digest of digestOf(rest, "alerts", did)) await send(digest, ["slack"]);
  }
}

/** An alert may close because a worse one took its place, which must not read as good news. */
function whyClosed({ cause }: Alert, open: Alert[], { because }: Closing) {
  const [remaining] = worstFirst(open.filter((it) => it.cause === cause));
  return remaining ? `This alert has closed, but the problem has not: ${remaining.title}.` : because;
}

async function announceToOwners(tx: Tx, context: Context, { before, after, closing }: Change) {
  const { task, now } = context;
  const byCause = (alerts: Alert[]) => new Map(toProblems(alerts).map((it) => [it.worst.cause, it]));
  const [was, is] = [byCause(before), byCause(after)];
  const owners = await tx.orm.user.findMany({ where: usersWithPermission(OWNERS, task.name), select: { id: true } });
  const noticesOf = (cause: string) => ({ task: task.name, cause, userId: { in: owners.map(({ id }) => id) } });

  const stillOpen = new Set(after.map(({ id }) => id));
  const ended = [...was.values()].filter(
    ({ worst, alerts }) => !is.has(worst.cause) && !alerts.some(({ id }) => stillOpen.has(id)),
  );
  for (const { worst } of ended) {
    await tx.orm.inboxItem.updateMany({ where: { ...noticesOf(worst.cause), readAt: null }, data: { readAt: now } });
  }
  // The notice of a problem that has ended stays as it is, and the same cause can bring a new one.
  await tx.orm.inboxItem.updateMany({
    where: { task: task.name, cause: { not: null, notIn: [...is.keys()] } },
    data: { cause: null },
  });
  if (!closing.quiet) {
    await tellOwners(tx, context, ended, "closed", (problem) => {
      const { worst } = problem;
      const closed = closedMessage({ ...worst, title: describeProblem(problem).title }, closing.because);
      return worst.suspended ? { ...closed, message: `${closed.message} ${SUSPENDED}` } : closed;
    });
  }

  const news: Problem[] = [];
  for (const [cause, problem] of is) {
    const earlier = was.get(cause);
    const isNews = earlier ? isWorse(problem, earlier) : without(problem.alerts, before).length > 0;
    // A suspension is told the moment that it happens, and the alerts that explain it follow.
    const isTold =
      isNews &&
      problem.worst.suspended &&
      (await tx.orm.inboxItem.count({ where: { ...noticesOf(cause), kind: "grader.suspended" } })) > 0;
    if (isNews && !isTold) news.push(problem);
    else await tx.orm.inboxItem.updateMany({ where: noticesOf(cause), data: problemNotice(problem) });
  }
  await tellOwners(tx, context, news, "opened", (problem) => ({
    ...problemNotice(problem),
    cause: problem.worst.cause,
  }));
}

async function tellOwners(
  tx: Tx,
  context: Context,
  problems: Problem[],
  did: "opened" | "closed",
  noticeOf: (problem: Problem) => Message & { cause?: string },
) {
  const { singly, rest } = splitFlood(context.task, problems, ({ worst }) => worst);
  // The most serious goes last, so that it is on top of an inbox.
  for (const notice of [...digestOf(rest, "problems", did), ...singly.map(noticeOf).reverse()]) {
    await fillInboxes(tx, context, { ...notice, task: context.task.name, to: OWNERS });
  }
}
