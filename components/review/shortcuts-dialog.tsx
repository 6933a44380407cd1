import { Keyboard } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Kbd } from "@/components/ui/kbd";
import { useKeys } from "@/components/ui/use-keys";

const SHORTCUTS = [
  ["P", "Pass"],
  ["F", "Fail"],
  ["C", "Cannot judge"],
  ["0 to 9", "Give a score, where the rubric asks for one; 0 is also ten"],
  ["R", "Write a reason"],
  ["T", "Tag a failure mode"],
  ["M", "Mark the selected words as at fault, or type the words to mark"],
  ["Esc", "Leave a field; Enter does too"],
  ["J, K", "Go to the next or the previous question"],
  ["Enter", "Save, once every question has an answer"],
  ["S", "Skip this case"],
  ["U", "Undo the last label or skip"],
  ["E", "Show a long input at full length, or fold it again"],
  ["Space", "Scroll"],
];

export function ShortcutsDialog() {
  const [open, setOpen] = useState(false);
  useKeys({ "?": () => setOpen(true) });
  return (
    <Dialog
      title="Keys"
      description="The last answer saves the case and shows the next. Keys do nothing while you type text."
      open={open}
      onOpenChange={setOpen}
      trigger={
        <Button variant="ghost" icon={Keyboard} shortcut="?" className="max-sm:hidden">
          Keys
        </Button>
      }
    >
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-2">
        {SHORTCUTS.map(([key, meaning]) => (
          <div key={key} className="contents">
            <dt>
              <Kbd>{key}</Kbd>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
