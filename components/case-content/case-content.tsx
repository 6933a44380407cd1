"use client";

import clsx from "clsx";
import { Code2, FoldVertical, UnfoldVertical } from "lucide-react";
import { memo, useMemo, useState, type ReactNode } from "react";
import { configure } from "safe-stable-stringify";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { useKeys } from "@/components/ui/use-keys";
import type { CaseLabel } from "@/lib/schemas/case";
import type { EvidencePacket } from "@/lib/schemas/ingest";
import type { MarkedWords } from "@/lib/schemas/marked-words";
import { CaseValue } from "./case-value";
import { MarkedOutput } from "./marked-output";
import { textKind, unwrapJson } from "./shapes";

export interface CaseTexts {
  input?: unknown;
  output?: unknown;
  reference?: unknown;
  intent?: unknown;
  evidence?: EvidencePacket | null;
  erased?: boolean;
  labels?: Pick<CaseLabel, "status" | "marks">[];
}

const stringify = configure({ deterministic: false });
const isPlain = (value: unknown) => typeof unwrapJson(value) === "string" && textKind(value as string) === "plain";

/** Characters beyond which a part would push the rest of its case out of sight. */
const LONG = 4_000;

interface PanelProps {
  title: string;
  value: unknown;
  /** Marks the part that is being judged. */
  judged?: boolean;
  children?: ReactNode;
}

/** One titled value. Whatever is drawn can also be read exactly as it was sent. A long one scrolls by itself. */
export function CasePanel({ title, value, judged, children }: PanelProps) {
  const [source, setSource] = useState(false);
  const [expanded, setExpanded] = useState(false);
  const text = useMemo(() => (typeof value === "string" ? value : (stringify(value, null, 2) ?? "null")), [value]);
  const folds = !judged && !source && text.length > LONG;
  const folded = folds && !expanded;
  const toggle = () => setExpanded(!expanded);
  useKeys({ e: folds && toggle });
  return (
    <section
      aria-label={title}
      className={clsx("bg-surface shadow-card min-w-0 rounded-xl border px-4 pt-2 pb-4", judged && "border-accent/50")}
    >
      <div className="-mr-2 flex h-8 items-center">
        <h2
          className={clsx(
            "flex-1 text-xs font-semibold tracking-wide uppercase",
            judged ? "text-accent" : "text-muted",
          )}
        >
          {title}
        </h2>
        {folds && (
          <Button variant="ghost" size="sm" icon={folded ? UnfoldVertical : FoldVertical} shortcut="E" onClick={toggle}>
            {folded ? "Show all" : "Fold"}
          </Button>
        )}
        {!isPlain(value) && (
          <Button variant="ghost" size="sm" icon={Code2} onClick={() => setSource(!source)}>
            {source ? "Formatted" : "Source"}
          </Button>
        )}
      </div>
      {source ? (
        <CodeBlock>{text}</CodeBlock>
      ) : (
        <div
          tabIndex={folded ? 0 : undefined}
          className={clsx(
            "text-base",
            folded && "-mx-4 -mb-4 max-h-[45dvh] overflow-y-auto border-t px-4 py-2 print:max-h-none",
          )}
        >
          {children ?? <CaseValue value={value} />}
        </div>
      )}
    </section>
  );
}

/** The id of what a reason cites: an item of the case's packet or, if it has none, one of its parts. */
export const evidenceAnchor = ({ evidence }: CaseTexts, ref: string) =>
  `cited-${evidence ? evidence.items.findIndex((it) => it.ref === ref) : ref}`;

const CITED = "outline-accent scroll-mt-6 target:outline-2";

/** Side by side, the shorter column stays in sight while the longer one scrolls. */
const COLUMN = "min-w-0 @2xl:sticky @2xl:top-3";

interface ContentProps {
  content: CaseTexts;
  /** Gives the parts ids, for a reason to link to. */
  citable?: boolean;
  /** The words at fault. By default, those of the case's labels that count. */
  marks?: MarkedWords[];
}

/** A whole case: its intent, its input, and its output beside the reference and the evidence. */
export const CaseContent = memo(function CaseContent({ content, citable, marks }: ContentProps) {
  const { input, output, reference, intent, evidence, erased, labels } = content;
  const shownMarks = useMemo(
    () => marks ?? labels?.flatMap((it) => (it.status === "live" ? it.marks : [])) ?? [],
    [marks, labels],
  );
  const hasEvidence = !!evidence?.items.length;
  if (erased) return <Notice title="This case's text has been erased">Its verdicts and labels still count.</Notice>;
  const cited = (name: string | number) => (citable ? `cited-${name}` : undefined);
  const part = (title: string, value: unknown) => (
    <div id={cited(title.toLowerCase())} className={clsx("grid min-w-0 rounded-xl", CITED)}>
      <CasePanel title={title} value={value} />
    </div>
  );
  return (
    <div className="@container min-w-0 space-y-3">
      {intent != null && part("Intent", intent)}
      {part("Input", input)}
      <div className={clsx("grid items-start gap-3", (reference != null || hasEvidence) && "@2xl:grid-cols-2")}>
        <div id={cited("output")} className={clsx("rounded-xl", COLUMN, CITED)}>
          <CasePanel title="Output" value={output} judged>
            <MarkedOutput marks={shownMarks}>
              <CaseValue value={output} />
            </MarkedOutput>
          </CasePanel>
        </div>
        <div className={clsx("space-y-3 empty:hidden", COLUMN)}>
          {reference != null && part("Reference", reference)}
          {hasEvidence && (
            <CasePanel title="Evidence" value={evidence}>
              <div className="space-y-3">
                {evidence.items.map(({ ref, content: item }, at) => (
                  <div
                    key={at}
                    id={cited(at)}
                    className={clsx("target:bg-accent-soft rounded-md -outline-offset-2 target:p-2", CITED)}
                  >
                    <h3 className="text-muted font-mono text-xs wrap-anywhere">{ref}</h3>
                    <div className="mt-0.5 border-l pl-3">
                      <CaseValue value={item} />
                    </div>
                  </div>
                ))}
              </div>
            </CasePanel>
          )}
        </div>
      </div>
    </div>
  );
});
