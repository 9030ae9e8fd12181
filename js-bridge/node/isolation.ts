/** With these a page is cross-origin isolated, and can be sampled. They break login popups and most third-party iframes. */
export const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
