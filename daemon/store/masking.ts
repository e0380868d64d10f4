/** The fields that hold sentences. Commands, paths and ids are never altered, or they would stop working. */
const PROSE = /^(note|reason|excerpt|environment|detail|evidence|blockers|failures|rejection|message)$/;

/** `value` with the prose masked that `before` did not have. What needs no masking keeps its identity. */
export function maskNewProse<Value>(value: Value, before: unknown, mask: (text: string) => string, field = ''): Value {
  if (value === before || !value) return value;
  if (typeof value === 'string') return (PROSE.test(field) ? mask(value) : value) as Value;
  if (typeof value !== 'object') return value;
  const isList = Array.isArray(value);
  const old = (before ?? {}) as Record<string, unknown>;
  // A list's items move when its first is dropped.
  const kept = Array.isArray(before) ? new Set(before) : undefined;
  let copy: Record<string, unknown> | undefined;
  for (const [key, part] of Object.entries(value)) {
    const masked = kept?.has(part) ? part : maskNewProse(part, old[key], mask, isList ? field : key);
    if (masked === part) continue;
    copy ??= Object.assign(isList ? [] : {}, value) as Record<string, unknown>;
    copy[key] = masked;
  }
  return (copy ?? value) as Value;
}
