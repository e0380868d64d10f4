/** The fields that hold sentences. Commands, paths and ids are never altered, or they would stop working. */
const PROSE = /^(note|reason|excerpt|environment|detail|evidence|blockers|failures|rejection|message|about|text)$/;

/** The items that `before` lacks, by index. Every write asks this of a thousand progress entries, so it builds no set. */
function newItems(list: unknown[], before: unknown[]): [string, unknown][] {
  // A list's items move when its first is dropped.
  const shift = Math.max(0, before.indexOf(list[0]));
  const found: [string, unknown][] = [];
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    if (item !== before[index + shift] && !before.includes(item)) found.push([String(index), item]);
  }
  return found;
}

/** `value` with the prose masked that `before` did not have. What needs no masking keeps its identity. */
export function maskNewProse<Value>(value: Value, before: unknown, mask: (text: string) => string, field = ''): Value {
  if (value === before || !value) return value;
  if (typeof value === 'string') return (PROSE.test(field) ? mask(value) : value) as Value;
  if (typeof value !== 'object') return value;
  const isList = Array.isArray(value);
  const old = (before ?? {}) as Record<string, unknown>;
  const parts = isList && Array.isArray(before) ? newItems(value, before) : Object.entries(value);
  let copy: Record<string, unknown> | undefined;
  for (const [key, part] of parts) {
    const masked = maskNewProse(part, old[key], mask, isList ? field : key);
    if (masked === part) continue;
    copy ??= Object.assign(isList ? [] : {}, value) as Record<string, unknown>;
    copy[key] = masked;
  }
  return (copy ?? value) as Value;
}
