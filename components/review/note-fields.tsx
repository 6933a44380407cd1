import { useQueryClient } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useId, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Suggestions, Textarea } from "@/components/ui/field";
import { useKeys } from "@/components/ui/use-keys";
import { apiKey, useApiQuery } from "@/lib/queries/hooks";
import { REVIEW_LIMITS, type GivenLabel } from "@/lib/schemas/review";
import { leaveOnKey, withKey } from "./field-keys";

interface Props {
  task: string;
  label: GivenLabel;
  /** Whether the keys lead here, when a case has several properties. */
  active: boolean;
  onChange: (changes: Partial<GivenLabel>) => void;
}

/** A label's reason and its failure-mode tags. */
export function NoteFields({ task, label, active, onChange }: Props) {
  const [reasonBox, tagBox] = [useRef<HTMLTextAreaElement>(null), useRef<HTMLInputElement>(null)];
  useKeys({ r: active && (() => reasonBox.current?.focus()), t: active && (() => tagBox.current?.focus()) });
  const client = useQueryClient();
  const inUse = useApiQuery("GET /tasks/{task}/review/tags", { task }, { staleTime: 60_000 });
  const [typed, setTyped] = useState("");
  const listId = useId();
  const tags = label.tags ?? [];
  const offered = (inUse.data?.tags ?? []).filter((tag) => !tags.includes(tag));

  function add(text: string) {
    const given = text.split(",").flatMap((tag) => tag.trim().toLowerCase() || []);
    onChange({ tags: [...new Set([...tags, ...given])].slice(0, REVIEW_LIMITS.tags) });
    // A new tag is on offer for the very next case.
    client.setQueryData(apiKey("GET /tasks/{task}/review/tags", { task }), (known) => ({
      tags: [...new Set([...(known?.tags ?? []), ...given])],
    }));
    setTyped("");
  }

  return (
    <div className="space-y-3">
      <Field label={withKey("Reason", active && "R")} optional>
        <Textarea
          ref={reasonBox}
          rows={2}
          className="field-sizing-content max-h-60 min-h-14"
          maxLength={REVIEW_LIMITS.reasonLength}
          placeholder="Write it before you answer"
          value={label.reason ?? ""}
          onChange={(event) => onChange({ reason: event.target.value })}
          onKeyDown={leaveOnKey}
        />
      </Field>
      <Field label={withKey("Failure modes", active && "T")} optional>
        <Input
          ref={tagBox}
          list={listId}
          maxLength={REVIEW_LIMITS.tagLength}
          placeholder="Add a tag"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={() => typed && add(typed)}
          onKeyDown={leaveOnKey}
        />
      </Field>
      <Suggestions id={listId} values={offered} />
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {tags.map((tag) => (
          <Button
            key={tag}
            size="sm"
            variant="primary"
            icon={X}
            className="max-w-full"
            aria-label={`Remove the tag ${tag}`}
            onClick={() => onChange({ tags: tags.filter((it) => it !== tag) })}
          >
            <span className="truncate">{tag}</span>
          </Button>
        ))}
        {offered.slice(0, 6).map((tag) => (
          <Button key={tag} size="sm" className="max-w-full" aria-label={`Add the tag ${tag}`} onClick={() => add(tag)}>
            <span className="truncate">{tag}</span>
          </Button>
        ))}
      </div>
    </div>
  );
}
