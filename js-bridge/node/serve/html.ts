/** Adds the tag to a page as it streams by, and passes its inline scripts through a rewriter. */
import { RewritingStream } from "parse5-html-rewriting-stream";

/** White space, after a UTF-8 BOM or not. */
const BLANK = /^(\xef\xbb\xbf)?[\t\n\f\r ]*$/;

/** It takes and gives each byte as one letter, so that a page keeps whatever encoding it has. */
export function profilerAdder(tag: string, rewrite: (script: string, index: number) => string): RewritingStream {
  const page = new RewritingStream();
  let isPlaced = false;
  let scripts = 0;
  let script: string | undefined;
  const place = (): void => {
    if (!isPlaced) page.emitRaw(tag);
    isPlaced = true;
  };

  page.on("startTag", (start, raw) => {
    const { tagName, attrs, sourceCodeLocation: where } = start;
    if (tagName !== "html" && tagName !== "head") place();
    if (tagName === "script" && !start.selfClosing) script = "";
    // A policy or a checksum would stop the rewritten code, and with it the app.
    const isPolicy = attrs.some(({ name, value }) => name === "http-equiv" && /^content-security-policy$/i.test(value));
    if (tagName === "meta" && isPolicy) return;
    const checksum = tagName === "script" ? (where as Places | null)?.attrs?.["integrity"] : undefined;
    if (!checksum) return page.emitRaw(raw);
    page.emitRaw(
      raw.slice(0, checksum.startOffset - where!.startOffset) + raw.slice(checksum.endOffset - where!.startOffset),
    );
  });
  page.on("text", (_text, raw) => {
    if (script !== undefined) return void (script += raw);
    if (!BLANK.test(raw)) place();
    page.emitRaw(raw);
  });
  page.on("endTag", (_end, raw) => {
    place();
    page.emitRaw((script ? rewrite(script, scripts++) : "") + raw);
    script = undefined;
  });
  return page;
}

interface Places {
  attrs?: Record<string, { startOffset: number; endOffset: number }>;
}
