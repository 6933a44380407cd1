"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { PROMPT_TEMPLATES } from "./prompt-templates";

/** Templates are offered only while choosing one would overwrite nothing that was typed. */
export function PromptField({ initial = "" }: { initial?: string }) {
  const [text, setText] = useState(initial);
  const untouched = !text.trim() || PROMPT_TEMPLATES.some(({ prompt }) => prompt === text);
  return (
    <div className="space-y-2">
      <Field
        label="Prompt"
        hint="Say what to look for. The console adds the rubric, the form of the reply, and the case fenced as data."
      >
        <Textarea
          name="prompt"
          rows={8}
          maxLength={20_000}
          value={text}
          onChange={({ target }) => setText(target.value)}
          required
        />
      </Field>
      {untouched && (
        <div className="flex flex-wrap items-center gap-2">
          <span className="text-muted text-xs">Start from a template:</span>
          {PROMPT_TEMPLATES.map(({ name, prompt }) => (
            <Button key={name} size="sm" aria-pressed={prompt === text} onClick={() => setText(prompt)}>
              {name}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
