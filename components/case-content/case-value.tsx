"use client";

import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { isFields, type Fields } from "@/lib/common/fields";
import { plural } from "@/lib/common/format";
import { readChat } from "@/lib/common/read-chat";
import { ChatView } from "./chat-view";
import { Closed } from "./closed";
import { DiffView } from "./diff-view";
import { InBatches } from "@/components/ui/in-batches";
import { MarkdownView, PlainText } from "./markdown-view";
import { isTrajectory, textKind, unwrapJson } from "./shapes";

/** From this depth on, a list or an object starts closed. */
const OPEN_DEPTH = 4;

const Literal = ({ children }: { children: ReactNode }) => <code className="text-accent text-[0.9em]">{children}</code>;

const isShort = (value: unknown) =>
  typeof value === "string" ? value.length < 80 && !/^[[{]|\n/.test(value) : !isFields(value) && !Array.isArray(value);

function FieldsView({ fields, depth }: { fields: Fields; depth: number }) {
  return (
    <InBatches items={Object.entries(fields)} size={100}>
      {(entries) => (
        <dl className="space-y-1.5">
          {entries.map(([name, value]) => (
            <div key={name} className={clsx(isShort(value) && "flex flex-wrap items-baseline gap-x-2")}>
              <dt className="text-muted font-mono text-xs wrap-anywhere whitespace-pre-wrap">{name}</dt>
              <dd className={clsx("min-w-0 normal-nums", !isShort(value) && "mt-0.5 border-l pl-3")}>
                <CaseValue value={value} depth={depth + 1} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </InBatches>
  );
}

function ListView({ items, depth }: { items: unknown[]; depth: number }) {
  const steps = isTrajectory(items);
  return (
    <InBatches items={items} size={100}>
      {(shown) => (
        <ol aria-label={steps ? "Steps" : undefined} className={steps ? "space-y-2" : "space-y-1"}>
          {shown.map((item, at) => (
            <li key={at} className={steps ? "space-y-1 rounded-lg border px-3 py-2" : "flex items-baseline gap-2"}>
              <div className={clsx("text-xs tabular-nums", steps ? "text-accent font-semibold" : "text-muted")}>
                {steps ? `Step ${at + 1} of ${items.length}` : `${at + 1}.`}
              </div>
              <div className="min-w-0 flex-1">
                <CaseValue value={item} depth={steps ? depth : depth + 1} />
              </div>
            </li>
          ))}
        </ol>
      )}
    </InBatches>
  );
}

function TextView({ text }: { text: string }) {
  if (!text.trim())
    return (
      <span className="text-muted whitespace-pre-wrap italic">{text ? `Only white space: “${text}”` : "Empty"}</span>
    );
  const View = { diff: DiffView, markdown: MarkdownView, plain: PlainText }[textKind(text)];
  return <View text={text} />;
}

/**
 * Draws any value of a case as what it is: text, Markdown, a diff, a transcript, an agent's steps or other JSON.
 * Nothing in it runs, and nothing is fetched.
 */
export const CaseValue = memo(function CaseValue(props: { value: unknown; depth?: number }): ReactNode {
  const { depth = 0 } = props;
  const value = unwrapJson(props.value);
  if (typeof value === "string") return <TextView text={value} />;
  if (!Array.isArray(value) && !isFields(value)) return <Literal>{String(value ?? null)}</Literal>;
  const size = Object.keys(value).length;
  if (!size) return <Literal>{Array.isArray(value) ? "[]" : "{}"}</Literal>;

  function draw(level: number) {
    const messages = readChat(value);
    if (messages) return <ChatView messages={messages} draw={(it) => <CaseValue value={it} depth={level + 1} />} />;
    return isFields(value) ? (
      <FieldsView fields={value} depth={level} />
    ) : (
      <ListView items={value as unknown[]} depth={level} />
    );
  }
  if (depth <= OPEN_DEPTH) return draw(depth);
  return <Closed summary={plural(size, Array.isArray(value) ? "item" : "field")}>{() => draw(2)}</Closed>;
});
