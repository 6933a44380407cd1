import { Highlighter, X } from "lucide-react";
import { useEffect, useRef, useState, type KeyboardEvent, type RefObject } from "react";
import { toast } from "sonner";
import { findWords } from "@/components/case-content/find-words";
import { selectedWords, shownOutput } from "@/components/case-content/marked-output";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { useKeys } from "@/components/ui/use-keys";
import { formatCount } from "@/lib/common/format";
import { distinctMarks, MARK_LIMITS, type MarkedWords } from "@/lib/schemas/marked-words";
import { isLeaving, leaveField, withKey } from "./field-keys";

interface Props {
  /** The element that holds the case. */
  page: RefObject<HTMLElement | null>;
  marks: MarkedWords[];
  onChange: (marks: MarkedWords[]) => void;
}

const MAX_PLACES = 8;

function addMark({ marks, onChange }: Props, mark: MarkedWords) {
  const all = distinctMarks([...marks, mark]);
  if (mark.quote.length > MARK_LIMITS.quoteLength)
    return toast.error(`A mark holds up to ${formatCount(MARK_LIMITS.quoteLength)} characters. Select fewer words.`);
  if (all.length > MARK_LIMITS.marks) return toast.error(`A label holds ${MARK_LIMITS.marks} marks. Remove one first.`);
  onChange(all);
  getSelection()?.removeAllRanges();
}

/** A touch can clear the selection before its click arrives, so the button stays for this long. */
const LINGER_MS = 400;

/** Shows while words of the output are selected. */
export function MarkSelection(props: Props) {
  const { page } = props;
  const [selected, setSelected] = useState<MarkedWords | null>(null);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    function read() {
      const words = selectedWords(page.current);
      clearTimeout(timer);
      if (words) setSelected(words);
      else timer = setTimeout(() => setSelected(null), LINGER_MS);
    }
    document.addEventListener("selectionchange", read);
    return () => {
      document.removeEventListener("selectionchange", read);
      clearTimeout(timer);
      setSelected(null);
    };
  }, [page]);
  if (!selected) return null;
  return (
    <Button variant="primary" icon={Highlighter} shortcut="M" onClick={() => addMark(props, selected)}>
      Mark as at fault
    </Button>
  );
}

/** A label's marks, and a way to make one with no pointer: by typing the words. */
export function MarkFields({ active, ...props }: Props & { active: boolean }) {
  const { page, marks, onChange } = props;
  const [box, list] = [useRef<HTMLInputElement>(null), useRef<HTMLDivElement>(null)];
  const [{ typed, places }, setSearch] = useState({ typed: "", places: [] as ReturnType<typeof findWords> });
  const search = (words: string) =>
    setSearch({ typed: words, places: findWords(shownOutput(page.current), words, MAX_PLACES + 1) });

  function markOrType() {
    const selected = selectedWords(page.current);
    if (selected) addMark(props, selected);
    else box.current?.focus();
  }
  useKeys({ m: active && markOrType });

  function finish(mark?: MarkedWords) {
    if (mark) addMark(props, mark);
    search("");
    leaveField(box.current!);
  }
  function onKeyDown(event: KeyboardEvent) {
    if (!isLeaving(event)) return;
    event.preventDefault();
    if (event.key === "Escape" || !typed.trim()) finish();
    else if (places.length === 1) finish(places[0]!.mark);
    else list.current?.querySelector("button")?.focus();
  }

  return (
    <div className="space-y-1.5">
      <Field label={withKey("Words at fault", active && "M")} optional>
        <Input
          ref={box}
          maxLength={MARK_LIMITS.quoteLength}
          placeholder="Select them in the output, or type them"
          autoComplete="off"
          value={typed}
          onChange={(event) => search(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </Field>
      <p aria-live="polite" className="text-muted text-xs empty:hidden">
        {typed.trim() && !places.length && "The output, as it is shown, does not have these words."}
        {places.length > 1 && "Choose the place."}
        {places.length > MAX_PLACES && " There are more: type further words to find them."}
      </p>
      <div ref={list} role="group" aria-label="Places in the output" className="space-y-1 empty:hidden">
        {places.slice(0, MAX_PLACES).map(({ mark, before, after }, at) => (
          <button
            key={at}
            type="button"
            dir="auto"
            onClick={() => finish(mark)}
            className="hover:bg-subtle text-muted w-full rounded-md border px-2 py-1.5 text-start text-xs wrap-anywhere"
          >
            {before}
            <strong className="text-fg">{mark.quote}</strong>
            {after}
          </button>
        ))}
      </div>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {marks.map((mark, at) => (
          <Button
            key={at}
            size="sm"
            variant="bad"
            icon={X}
            className="max-w-full"
            aria-label={`Remove the mark on ${mark.quote}`}
            onClick={() => onChange(marks.toSpliced(at, 1))}
          >
            <span className="truncate">{mark.quote}</span>
          </Button>
        ))}
      </div>
    </div>
  );
}
