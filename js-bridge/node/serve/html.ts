/** Adds the tag to a page, and passes its inline scripts through a rewriter. */
import MagicString from "magic-string";
import { type DefaultTreeAdapterTypes as Tree, parse } from "parse5";

export function addProfiler(html: string, tag: string, rewrite: (script: string, index: number) => string): string {
  const page = new MagicString(html);
  const document = parse(html, { sourceCodeLocationInfo: true });
  let start = document.childNodes.find((node) => node.nodeName === "#documentType")?.sourceCodeLocation?.endOffset ?? 0;
  let scripts = 0;
  for (const pending: Tree.ChildNode[] = document.childNodes.toReversed(); pending.length > 0;) {
    const node = pending.pop()!;
    if (!("tagName" in node)) continue;
    for (const child of node.childNodes.toReversed()) pending.push(child);
    const place = node.sourceCodeLocation;
    if (!place?.startTag) continue;
    if (node.tagName === "html" || node.tagName === "head") start = place.startTag.endOffset;

    // A policy or a checksum would stop the rewritten code, and with it the app.
    const isPolicy =
      node.tagName === "meta" &&
      node.attrs.some(({ name, value }) => name === "http-equiv" && /^content-security-policy$/i.test(value));
    const removed = isPolicy ? place : node.tagName === "script" ? place.attrs?.["integrity"] : undefined;
    if (removed) page.remove(removed.startOffset, removed.endOffset);

    const text = node.tagName === "script" ? node.childNodes[0]?.sourceCodeLocation : undefined;
    const script = text ? html.slice(text.startOffset, text.endOffset) : "";
    const rewritten = text ? rewrite(script, scripts++) : "";
    if (text && rewritten !== script) page.update(text.startOffset, text.endOffset, rewritten);
  }
  return page.appendLeft(start, tag).toString();
}
