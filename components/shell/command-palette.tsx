"use client";

import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useParams, useRouter } from "next/navigation";
import { useState } from "react";
import { ErrorNotice } from "@/components/ui/error-notice";
import { formatCount } from "@/lib/common/format";
import { matcher } from "@/lib/common/match-words";
import { decodeSegment } from "@/lib/common/paths";
import { useApiQuery, useDebounced } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { caseJumps, judgeJumps, pageJumps, taskJumps, type Jump } from "./destinations";

const MOST_SHOWN = 8;

/** An exact name comes first, then one that starts so, then one with every word, then a match on anything else. */
function rankOf({ label }: Jump, typed: string) {
  const [name, lower] = [label.toLowerCase(), typed.toLowerCase()];
  return [name === lower, name.startsWith(lower), matcher(typed)(name), true].indexOf(true);
}

function search(jumps: Jump[], typed: string) {
  const matches = matcher(typed);
  return jumps
    .filter(({ label, place = "", keywords = "" }) => matches(`${label} ${place} ${keywords}`))
    .sort((a, b) => rankOf(a, typed) - rankOf(b, typed));
}

function useJumps(typed: string) {
  const can = useCan();
  const { task } = useParams<{ task?: string }>();
  const open = useApiQuery("GET /tasks/{task}", task && can("read") ? { task: decodeSegment(task) } : null);
  const tasks = useApiQuery("GET /tasks", can("read") ? {} : null);
  const home = useApiQuery("GET /home", can("read") ? {} : null);
  const id = useDebounced(typed, 150);
  const found = useApiQuery("GET /cases", id && can("cases.read") ? { id } : null);
  // The answer for what was typed before stays while the next is on its way.
  const cases = found.data?.cases.filter((it) => it.id === typed) ?? [];
  const isHere = (it: { task: string }) => Number(it.task === open.data?.task);
  const groups = {
    Tasks: search(taskJumps(tasks.data?.tasks ?? []), typed),
    Pages: search(pageJumps(can, open.data), typed),
    Judges: typed ? search(judgeJumps((home.data?.tasks ?? []).toSorted((a, b) => isHere(b) - isHere(a))), typed) : [],
    Cases: caseJumps(cases.toSorted((a, b) => isHere(b) - isHere(a))),
  };
  // Text that could be no case's id is refused, which here only means that no case has it.
  const caseError = found.error?.status === 422 ? null : found.error;
  return {
    groups: Object.entries(groups)
      .filter(([, jumps]) => jumps.length)
      .sort(([, [a]], [, [b]]) => rankOf(a!, typed) - rankOf(b!, typed)),
    isSearching: id !== typed || found.isFetching || tasks.isLoading || home.isLoading,
    error: tasks.error ?? home.error ?? caseError,
  };
}

export function CommandPalette({ onDone }: { onDone: () => void }) {
  const [router, canRead] = [useRouter(), useCan()("read")];
  const [text, setText] = useState("");
  const [chosen, choose] = useState("");
  const { groups, isSearching, error } = useJumps(text.trim());
  const valueOf = (heading: string, { href }: Jump) => `${heading} ${href}`;
  // Results come at different times, so until the person picks one, Enter takes whichever is first.
  const values = groups.flatMap(([heading, jumps]) => jumps.slice(0, MOST_SHOWN).map((it) => valueOf(heading, it)));
  const selected = values.includes(chosen) ? chosen : (values[0] ?? "");

  return (
    <Command label="Search" shouldFilter={false} loop vimBindings={false} value={selected} onValueChange={choose}>
      <div className="flex items-center gap-2.5 border-b pr-12 pl-4">
        <Search aria-hidden className="text-muted size-4 shrink-0" />
        <Command.Input
          value={text}
          onValueChange={(value) => {
            setText(value);
            choose("");
          }}
          placeholder={canRead ? "A task, a judge, a page or a case id" : "A page"}
          className="placeholder:text-muted h-12 min-w-0 flex-1 bg-transparent text-[1rem] outline-none!"
        />
      </div>
      <Command.List
        label="Results"
        hidden={!groups.length}
        className="max-h-[min(28rem,60dvh)] scroll-py-2 overflow-y-auto p-1.5"
      >
        {groups.map(([heading, jumps]) => (
          <Command.Group
            key={heading}
            value={heading}
            heading={
              <span className="text-muted flex justify-between px-2.5 pt-2 pb-1 text-xs">
                <span className="font-medium">{heading}</span>
                {jumps.length > MOST_SHOWN && (
                  <span>
                    {MOST_SHOWN} of {formatCount(jumps.length)}
                  </span>
                )}
              </span>
            }
          >
            {jumps.slice(0, MOST_SHOWN).map((jump) => (
              <Command.Item
                key={jump.href}
                value={valueOf(heading, jump)}
                className="data-[selected=true]:bg-accent-soft flex h-10 cursor-pointer items-center gap-2.5 rounded-md px-2.5 sm:h-8"
                onSelect={() => {
                  router.push(jump.href);
                  onDone();
                }}
              >
                <jump.icon aria-hidden className="text-muted size-4 shrink-0" />
                <span className="min-w-0 flex-1 truncate font-medium">{jump.label}</span>
                <span className="text-muted max-w-2/5 truncate text-xs">{jump.place}</span>
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
      <p role="status" className="text-muted px-4 py-6 text-center wrap-anywhere empty:hidden">
        {!groups.length &&
          (isSearching
            ? "Searching…"
            : `Nothing is called “${text.trim()}”.${canRead ? " A case is found by its whole id." : ""}`)}
      </p>
      {error && (
        <div className="p-3">
          <ErrorNotice error={error} />
        </div>
      )}
    </Command>
  );
}
