"use client";

import clsx from "clsx";
import { ImageOff } from "lucide-react";
import { Component, memo, useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { DiffView } from "./diff-view";
import { splitDocument } from "./shapes";

const PIECE = 4_000;
/** Parsing is worse than linear on some input, so a piece that cannot be cut this small stays plain. */
const LARGEST_PIECE = 24_000;

/** The browser lays such an element out only when it nears the screen. */
const WHEN_NEAR = "[content-visibility:auto] [contain-intrinsic-size:auto_50rem]";
const WHOLE_LINES = new RegExp(`[^]{1,${PIECE}}[^\\n]*\\n?`, "g");

export const PlainText = ({ text }: { text: string }) => (
  <div dir="auto" className="wrap-anywhere whitespace-pre-wrap">
    {text.match(WHOLE_LINES)?.map((lines, at) => (
      <div key={at} className={clsx(at > 0 && WHEN_NEAR)}>
        {lines}
      </div>
    ))}
  </div>
);

/** A case's headings are not the page's, and stay out of its outline. */
const heading = (size: string) =>
  function Heading({ children }: { children?: ReactNode }) {
    return <p className={`${size} pt-1 font-semibold`}>{children}</p>;
  };

const COMPONENTS: Components = {
  h1: heading("text-lg"),
  h2: heading("text-base"),
  h3: heading(""),
  h4: heading(""),
  h5: heading(""),
  h6: heading(""),
  p: ({ children }) => <p className="whitespace-pre-wrap">{children}</p>,
  ul: ({ children }) => <ul className="list-disc space-y-1 pl-5">{children}</ul>,
  ol: ({ children, start }) => (
    <ol start={start} className="list-decimal space-y-1 pl-6">
      {children}
    </ol>
  ),
  input: ({ checked }) => <span>{checked ? "☑" : "☐"}</span>,
  blockquote: ({ children }) => <blockquote className="text-muted space-y-2 border-l-2 pl-3">{children}</blockquote>,
  // Where a link leads is part of what is judged, so it is spelled out and not followed.
  a: ({ children, href }) => (
    <span>
      <span className="underline underline-offset-2">{children}</span>
      {href && href !== children && !href.startsWith("#") && <span className="text-muted"> ({href})</span>}
    </span>
  ),
  img: ({ alt, src }) => (
    <span className="text-muted">
      <ImageOff aria-hidden className="mr-1 inline size-3.5" />
      Image not loaded: {alt} ({String(src).slice(0, 200)})
    </span>
  ),
  pre: ({ children }) => <>{children}</>,
  code({ children, className }) {
    const code = String(children ?? "");
    if (/^language-(diff|patch)$/.test(className ?? "")) return <DiffView text={code} />;
    return code.includes("\n") ? (
      <code className="bg-subtle/60 block rounded-lg border px-3 py-2 text-xs leading-5 whitespace-pre-wrap">
        {code}
      </code>
    ) : (
      <code className="bg-subtle rounded px-1 py-px text-[0.9em]">{code}</code>
    );
  },
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto">
      <table className="text-left text-sm wrap-normal **:[td,th]:border **:[td,th]:px-2.5 **:[td,th]:py-1">
        {children}
      </table>
    </div>
  ),
};

const PLUGINS = [[remarkGfm, { singleTilde: false }]] satisfies Parameters<typeof Markdown>[0]["remarkPlugins"];
/** No address is ever followed or fetched, so each is shown as it was written. */
const asWritten = (url: string) => url;

/** Nesting that is deep enough overflows the parser's stack. */
class PlainOnError extends Component<{ text: string; children: ReactNode }> {
  override state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  override render() {
    return this.state.failed ? <PlainText text={this.props.text} /> : this.props.children;
  }
}

/** Until it nears the screen a piece is plain text, which costs little and which the browser's search still finds. */
const Piece = memo(function Piece({ text, first }: { text: string; first: boolean }) {
  const [near, setNear] = useState(first);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (near) return;
    const observer = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && setNear(true), {
      rootMargin: "100% 0px",
      scrollMargin: "100% 0px",
    });
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [near]);
  return (
    <div ref={element} dir="auto" className={clsx("space-y-2.5 wrap-anywhere", !first && WHEN_NEAR)}>
      {near && text.length <= LARGEST_PIECE ? (
        <PlainOnError text={text}>
          <Markdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={asWritten}>
            {text}
          </Markdown>
        </PlainOnError>
      ) : (
        <PlainText text={text} />
      )}
    </div>
  );
});

/** HTML within it is shown as text. */
export function MarkdownView({ text }: { text: string }) {
  const pieces = useMemo(() => splitDocument(text, PIECE), [text]);
  return (
    <div className="space-y-2.5">
      {pieces.map((piece, at) => (
        <Piece key={at} text={piece} first={at === 0} />
      ))}
    </div>
  );
}
