import { stringText } from './literals.ts';
import { kindOf } from './node-kinds.ts';
import type { Node, SourceFile } from './parser.ts';

const CLOSING = /^[)\]}]$/;

/**
 * Whether two versions have one tree, apart from spacing, quotes, and the commas and semicolons that end a list or statement.
 * It is far cheaper than an outline, since it stops at the first difference and passes over identical code.
 * False proves nothing: an outline knows more ways to write the same code.
 */
export function differOnlyInLayout(before: SourceFile, after: SourceFile): boolean {
  const { language } = before;

  function isSame(old: Node | string, now: Node | string | undefined): boolean {
    if (typeof old === 'string' || typeof now !== 'object') return old === now;
    if (old.typeId !== now.typeId) return false;
    const [was, is] = [sourceOf(old, before), sourceOf(now, after)];
    // Where indentation decides, the same lines can mean something else under another first line.
    if (was === is && (!was.includes('\n') || old.startPosition.column === now.startPosition.column)) return true;
    if (kindOf(old).isComment || old.childCount === 0 || now.childCount === 0) return was === is;
    if (kindOf(old).isString) {
      return was === is || ([old, now].every(isOneLiteral) && stringText(was, language) === stringText(is, language));
    }
    const [oldParts, parts] = [partsOf(old, before), partsOf(now, after)];
    return oldParts.length === parts.length && oldParts.every((part, at) => isSame(part, parts[at]));
  }

  return !before.root.hasError && !after.root.hasError && isSame(before.root, after.root);
}

const sourceOf = (node: Node, { text }: SourceFile) => text.slice(node.startIndex, node.endIndex);

const isOneLiteral = (node: Node) =>
  node.type !== 'concatenated_string' && !(node.children as Node[]).some((child) => kindOf(child).isInterpolation);

/** A node's children, and the tokens between them to which its grammar gives no node. */
function partsOf(node: Node, { text, language }: SourceFile): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let at = node.startIndex;
  const addGap = (end: number) => {
    const gap = text.slice(at, end).trim();
    if (gap) parts.push(gap);
  };
  for (const child of node.children as Node[]) {
    addGap(child.startIndex);
    parts.push(child);
    at = child.endIndex;
  }
  addGap(node.endIndex);
  const typeAt = (index: number) => (parts.at(index) as Node | undefined)?.type ?? '';
  // In Rust a semicolon decides whether a block has a value.
  if (typeAt(-1) === ';' && language !== 'rust') parts.pop();
  // A comma makes a tuple of one, which a macro's bare tokens and a Python subscript do not otherwise show.
  const isOptional = !/^(token_tree|subscript)$/.test(node.type);
  if (typeAt(-2) === ',' && CLOSING.test(typeAt(-1)) && isOptional) parts.splice(-2, 1);
  return parts;
}
