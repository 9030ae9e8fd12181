/**
 * The way from a program's root to an element, such as `ul[0]/li[12]/button[1]`. Each step counts only the siblings
 * with the same tag, and leaves out what a view library adds for `lazy`. So a path holds in a build with such a fix.
 */

/** As much of a node as the page's and the player's have in common. */
export interface TreeNode {
  readonly localName?: string | undefined;
  readonly parentNode: TreeNode | null;
  readonly firstChild: TreeNode | null;
  readonly nextSibling: TreeNode | null;
  readonly previousSibling: TreeNode | null;
}

/** elm-ui puts a `div` around the `<style>` of a lazy view, and elm-css a `span`. */
function isLike(node: TreeNode, tag: string | undefined): boolean {
  if (node.localName !== tag) return false;
  const child = node.firstChild;
  return child?.localName !== "style" || child.nextSibling !== null;
}

/** From the nearest node around it that `isRoot` accepts, or else from the top of its tree. */
export function pathTo<N extends TreeNode>(node: N, isRoot: (node: N) => boolean): { root: N; path: string } {
  const steps: string[] = [];
  let root = node;
  for (; root.parentNode && !isRoot(root); root = root.parentNode as N) {
    const tag = root.localName;
    let nth = 0;
    for (let other = root.previousSibling; other; other = other.previousSibling) if (isLike(other, tag)) nth++;
    steps.push(`${tag ?? "text"}[${nth}]`);
  }
  return { root, path: steps.reverse().join("/") };
}

/** With `orNearest`, the last of some siblings stands in for a later one that is not there. */
export function nodeAt<N extends TreeNode>(root: N, path: string, orNearest = false): N | undefined {
  let node: TreeNode = root;
  for (const [, tag, nth] of path.matchAll(/([^/[]+)\[(\d+)\]/g)) {
    let [left, found]: [number, TreeNode?] = [Number(nth)];
    for (let child = node.firstChild; child && left >= 0; child = child.nextSibling)
      if (isLike(child, tag)) [left, found] = [left - 1, child];
    if (!found || (left >= 0 && !orNearest)) return undefined;
    node = found;
  }
  return node as N;
}
