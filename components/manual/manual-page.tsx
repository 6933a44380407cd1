"use client";

import Image from "next/image";
import { useEffect, type ComponentProps } from "react";
import Markdown, { type Components, type ExtraProps } from "react-markdown";
import rehypeSlug from "rehype-slug";
import remarkGfm from "remark-gfm";
import { Code, CodeBlock } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { consoleHref, PICTURE_SIZE } from "@/lib/common/manual";
import { elementsIn, labelCells, textOf } from "./label-cells";

export function ManualPage({ file, markdown }: { file: string; markdown: string }) {
  // The browser looked for the anchor before the text had come.
  useEffect(() => {
    const heading = document.getElementById(location.hash.slice(1));
    if (heading) heading.scrollIntoView();
    else scrollTo(0, 0);
  }, []);
  return (
    <article className="space-y-4 pb-10 text-base leading-relaxed break-words">
      <Markdown
        skipHtml
        remarkPlugins={[remarkGfm]}
        rehypePlugins={[rehypeSlug, labelCells]}
        urlTransform={(href) => consoleHref(file, href)}
        components={COMPONENTS}
      >
        {markdown}
      </Markdown>
    </article>
  );
}

const heading = (Tag: "h2" | "h3" | "h4", className: string) =>
  function Heading({ id, children }: ComponentProps<"h2">) {
    return (
      <Tag id={id} className={`scroll-mt-2 font-semibold tracking-tight ${className}`}>
        <a href={`#${id}`} className="hover:underline">
          {children}
        </a>
      </Tag>
    );
  };

/** A command's output has columns, so it scrolls where code would wrap. */
function Block({ node }: ExtraProps) {
  const text = textOf(node!).trimEnd();
  if (String(elementsIn(node!)[0]?.properties.className) !== "language-text") return <CodeBlock>{text}</CodeBlock>;
  return (
    <pre tabIndex={0} className="bg-surface overflow-x-auto rounded-lg border px-3 py-2.5 text-xs leading-5">
      {text}
    </pre>
  );
}

const COMPONENTS: Components = {
  h1: ({ id, node, children }) => (
    <>
      <title>{`${textOf(node!)} · Touchstone`}</title>
      <h1 id={id} className="text-2xl font-semibold tracking-tight">
        {children}
      </h1>
    </>
  ),
  h2: heading("h2", "pt-5 text-xl"),
  h3: heading("h3", "pt-3 text-lg"),
  h4: heading("h4", "pt-2"),
  // A link to a file that only the repository has keeps its words.
  a: ({ href, children }) =>
    href ? (
      <Link href={href} className="link">
        {children}
      </Link>
    ) : (
      children
    ),
  img: ({ src, alt = "" }) =>
    typeof src === "string" && (
      <a href={src} title="See it at full size" className="block">
        <Image src={src} alt={alt} {...PICTURE_SIZE} className="shadow-card rounded-lg border dark:brightness-90" />
      </a>
    ),
  ul: ({ children }) => <ul className="list-disc space-y-1.5 pl-6">{children}</ul>,
  ol: ({ start, children }) => (
    <ol start={start} className="list-decimal space-y-1.5 pl-6">
      {children}
    </ol>
  ),
  blockquote: ({ children }) => <blockquote className="border-line-strong border-l-2 pl-4">{children}</blockquote>,
  strong: ({ children }) => <strong className="font-semibold">{children}</strong>,
  code: ({ children }) => <Code>{children}</Code>,
  pre: Block,
  table: ({ children }) => (
    <div tabIndex={0} className="bg-surface overflow-x-auto rounded-lg border">
      <table className="stacks w-full text-left text-sm sm:[&_code]:wrap-normal [&_tbody>tr]:border-t [&_td]:px-3 [&_td]:py-2 [&_td]:align-top [&_th]:px-3 [&_th]:py-2 [&_th]:font-semibold">
        {children}
      </table>
    </div>
  ),
};
