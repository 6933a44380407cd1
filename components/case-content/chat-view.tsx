import clsx from "clsx";
import { Brain, CornerDownRight, ImageOff, Wrench, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { type Fields } from "@/lib/common/fields";
import { type Message, type Part } from "@/lib/common/read-chat";
import { Closed } from "./closed";
import { InBatches } from "@/components/ui/in-batches";

type Draw = (value: unknown) => ReactNode;

function Inset({ icon: Icon, title, children }: { icon: LucideIcon; title: ReactNode; children?: ReactNode }) {
  return (
    <div className="bg-surface space-y-1.5 rounded-lg border px-3 py-2 text-sm">
      <p className="text-muted flex items-center gap-1.5 text-xs font-medium wrap-anywhere">
        <Icon aria-hidden className="size-3.5 shrink-0" />
        <span>{title}</span>
      </p>
      {children}
    </div>
  );
}

const isEmpty = (value: unknown) => value == null || (typeof value === "object" && !Object.keys(value).length);

function OtherFields({ rest, draw }: { rest: Fields; draw: Draw }) {
  const others = Object.entries(rest).filter(([, value]) => !isEmpty(value));
  return others.length > 0 && <div className="text-xs">{draw(Object.fromEntries(others))}</div>;
}

function PartView({ part, tools, draw }: { part: Part; tools: Map<string | null, string | null>; draw: Draw }) {
  const others = <OtherFields rest={part.rest} draw={draw} />;
  switch (part.kind) {
    case "content":
      return (
        <div className="space-y-1">
          {draw(part.value)}
          {others}
        </div>
      );
    case "reasoning":
      return (
        <Inset icon={Brain} title="Reasoning">
          {part.value !== undefined && draw(part.value)}
          {others}
        </Inset>
      );
    case "media":
      return (
        <Inset icon={ImageOff} title={`Attachment not loaded (${part.type})`}>
          <Closed summary="Its address or data">{() => others}</Closed>
        </Inset>
      );
    default: {
      const verb = part.kind === "call" ? "Calls" : part.failed ? "Error from" : "Result of";
      const title = (
        <>
          {verb} <code className="text-fg">{part.name ?? tools.get(part.id) ?? "a tool"}</code>
          {part.id && <span className="font-normal"> · {part.id}</span>}
        </>
      );
      return (
        <Inset icon={part.kind === "call" ? Wrench : CornerDownRight} title={title}>
          {part.value !== undefined && draw(part.value)}
          {others}
        </Inset>
      );
    }
  }
}

export function ChatView({ messages, draw }: { messages: Message[]; draw: Draw }) {
  const calls = messages.flatMap(({ parts }) => parts).flatMap((it) => (it.kind === "call" && it.id ? it : []));
  const tools = new Map(calls.map(({ id, name }) => [id, name]));
  return (
    <InBatches items={messages} size={100}>
      {(shown) => (
        <ol aria-label="Transcript" className="space-y-2">
          {shown.map(({ role, speaker, name, parts, rest }, at) => (
            <li
              key={at}
              className={clsx(
                "space-y-2 border-l-2 py-1.5 pl-3",
                role === "assistant" ? "border-accent" : "border-line-strong",
                role === "user" && "bg-subtle/70 rounded-r-lg pr-3",
              )}
            >
              <p className="text-muted text-xs font-semibold wrap-anywhere">
                {speaker}
                {name && ` · ${name}`}
              </p>
              {parts.map((part, index) => (
                <PartView key={index} {...{ part, tools, draw }} />
              ))}
              <OtherFields {...{ rest, draw }} />
            </li>
          ))}
        </ol>
      )}
    </InBatches>
  );
}
