/** What every plugin takes. Most have the meaning of the tag's attribute of the same name. */
export interface PluginOptions {
  include?: string[];
  exclude?: string[];
  capture?: "auto" | "polled";
  memoryMb?: number;
  tapeMb?: number;
  /** Each is `request:reply`. */
  portPairs?: string[];
  badge?: boolean;
  open?: boolean;
  viewer?: string;
  /** Makes the dev server send the headers that allow sampling. They break login popups and most third-party iframes. */
  isolate?: boolean;
  /** The URL scheme of an editor, such as `vscode` or `zed`, to open sources with in place of the dev server. */
  editor?: string;
  /** The Elm compiler that checks patches. By default, that in `node_modules` or else PATH's. */
  compiler?: string;
  /** By default, on unless the build is for production. */
  enabled?: boolean;
}
