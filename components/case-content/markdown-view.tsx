"use client";

import clsx from "clsx";
import { Component, memo, useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { splitDocument } from "./shapes";
import { styleSource } from "./style-source";

const PIECE = 4_000;
/** Parsing is worse than linear on some input, so a piece that cannot be cut this small stays plain. */
const LARGEST_PIECE = 24_000;

/** The browser lays such an element out only when it nears the screen. */
const WHEN_NEAR = "[content-visibility:auto] [contain-intrinsic-size:auto_50rem]";
const WHOLE_LINES = new RegExp(`[^]{1,${PIECE}}[^\\n]*\\n?`, "g");

/** With `plaintext`, each paragraph takes its direction from its own first letter. */
export const PlainText = ({ text }: { text: string }) => (
  <div className="wrap-anywhere whitespace-pre-wrap">
    {text.match(WHOLE_LINES)?.map((lines, at) => (
      <div key={at} className={clsx("[unicode-bidi:plaintext]", at > 0 && WHEN_NEAR)}>
        {lines}
      </div>
    ))}
  </div>
);

const PLUGINS = [[remarkGfm, { singleTilde: false }], styleSource] satisfies Parameters<
  typeof Markdown
>[0]["remarkPlugins"];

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
    <div ref={element} className={clsx("wrap-anywhere whitespace-pre-wrap", !first && WHEN_NEAR)}>
      {near && text.length <= LARGEST_PIECE ? (
        <PlainOnError text={text}>
          <Markdown remarkPlugins={PLUGINS}>{text}</Markdown>
        </PlainOnError>
      ) : (
        <PlainText text={text} />
      )}
    </div>
  );
});

/** HTML, links and images within it are shown as the text that they are. */
export function MarkdownView({ text }: { text: string }) {
  const pieces = useMemo(() => splitDocument(text, PIECE), [text]);
  return (
    <div>
      {pieces.map((piece, at) => (
        <Piece key={at} text={piece} first={at === 0} />
      ))}
    </div>
  );
}
