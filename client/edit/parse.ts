import { badInput } from '../../shared/errors.ts';
import {
  CRITERION_FIELDS,
  CRITERION_MARKS,
  type EditableCriterion,
  type EditableGoal,
  LOOKS_LIKE_A_FIELD,
  type SectionName,
  TEXT_FIELDS,
} from './format.ts';
import { type Entry, errorAt, readOutline } from './outline.ts';

interface Field {
  line: number;
  name: string;
  value: string;
}

export function parseGoal(markdown: string): EditableGoal {
  const outline = readOutline(markdown);
  const statement = outline.prose('Goal');
  if (statement === undefined) throw badInput('The goal has no statement. Write one under "# Goal".');
  const brief = outline.prose('Brief');
  const entries = (section: SectionName) => outline.entries(section).filter((entry) => !isBlank(entry));
  const list = (section: SectionName, read = textOf) => entries(section).map((entry) => read(childless(entry)));
  const ids = new Set<string>();
  const may_fail = list('Tests may fail', codeOf);
  return {
    statement,
    ...(brief !== undefined && { brief }),
    criteria: entries('Criteria').map((entry) => criterionOf(entry, ids)),
    constraints: list('Constraints'),
    risks: list('Risks'),
    open_questions: list('Open questions'),
    sources: entries('Sources').map((entry) => ({
      path: codeOf(entry),
      brief: fieldsOf(entry.children, ['brief'], textOf)[0]?.value ?? '',
    })),
    tests_may_change: list('Tests may change', codeOf),
    ...(may_fail.length > 0 && { may_fail }),
    limits: limitsOf(entries('Limits')),
  };
}

const isBlank = ({ text, block, children }: Entry) => !text && block === undefined && children.length === 0;

function childless(entry: Entry): Entry {
  const [child] = entry.children;
  if (child) throw errorAt(child.line, 'nothing can be nested here. Line this item up with the one above.');
  return entry;
}

function textOf({ line, text, block }: Entry): string {
  if (text && block !== undefined) throw errorAt(line, 'this item has both text and a fenced block. Keep one of them.');
  if (!text && block === undefined) throw errorAt(line, 'this item has no text. Write it, or remove the item.');
  return block ?? text;
}

/** A command, pattern or path, with or without backticks around it. */
function codeOf(entry: Entry): string {
  // Joined with a space, two commands would become one.
  if (entry.wrapped) throw errorAt(entry.line, 'write this value on one line, or between ``` fences.');
  return textOf({ ...entry, text: entry.text.replace(/^(`+)([^`]+)\1$/, '$2') });
}

/** The "name: value" items that have a value. */
function fieldsOf(entries: Entry[], names: string[], read = codeOf): Field[] {
  const fields: Field[] = [];
  for (const entry of entries.filter((candidate) => !isBlank(candidate))) {
    const [, label, text = ''] = /^(?:\*\*)?([\w-]+)(?:\*\*)? ?:(?:\*\*(?= ))?\s*(.*)$/s.exec(entry.text) ?? [];
    const name = label?.toLowerCase() ?? '';
    if (!names.includes(name)) {
      throw errorAt(
        entry.line,
        `"${label ?? entry.text}" is not a field. Write "name: value" with one of: ${names.join(', ')}.`,
      );
    }
    if (name === 'inputs') fields.push(...inputsOf({ ...entry, text }));
    else if (!isBlank({ ...childless(entry), text })) {
      if (fields.some((field) => field.name === name)) {
        throw errorAt(
          entry.line,
          `"${name}" is given twice. Keep one${name === 'check' ? ', or join them with &&' : ''}.`,
        );
      }
      fields.push({ line: entry.line, name, value: read({ ...entry, text }) });
    }
  }
  return fields;
}

/** One glob, or several in backticks. A bare comma may belong to a glob, as in `*.{ts,js}`. */
function inputsOf(entry: Entry): Field[] {
  if (isBlank(childless(entry))) return [];
  if (/^[^`]*, /.test(entry.text)) {
    throw errorAt(entry.line, 'put each glob in backticks, or on its own "inputs:" line.');
  }
  const several = /^`[^`]+`(?:[, ]+`[^`]+`)+$/.test(entry.text) ? entry.text.match(/`[^`]+`/g) : null;
  return (several ?? [entry.text]).map((text) => ({
    line: entry.line,
    name: 'inputs',
    value: codeOf({ ...entry, text }),
  }));
}

function criterionOf(entry: Entry, ids: Set<string>): EditableCriterion {
  if (LOOKS_LIKE_A_FIELD.test(entry.text)) {
    throw errorAt(
      entry.line,
      'this field belongs to no criterion. Indent it under one, further than that criterion\'s "- ".',
    );
  }
  const [marks = '', id] = CRITERION_MARKS.exec(entry.text) ?? [];
  const criterion: EditableCriterion = {
    ...(id && { id: id.toLowerCase() }),
    description: textOf({ ...entry, text: entry.text.slice(marks.length) }),
  };
  for (const field of fieldsOf(entry.children, CRITERION_FIELDS)) {
    if (field.name === 'inputs') criterion.inputs = [...(criterion.inputs ?? []), field.value];
    else if (field.name === 'parallel' || field.name === 'final') criterion[field.name] = yesOrNo(field);
    else if (field.name === 'id') criterion.id = field.value;
    else criterion[TEXT_FIELDS[field.name as keyof typeof TEXT_FIELDS]] = field.value;
  }
  if (criterion.id !== undefined) {
    if (ids.has(criterion.id)) {
      throw errorAt(entry.line, `two criteria have the id ${criterion.id}. Remove it from the new one.`);
    }
    ids.add(criterion.id);
  }
  return criterion;
}

function limitsOf(entries: Entry[]): EditableGoal['limits'] {
  const fields = fieldsOf(entries, ['stops', 'time', 'tokens']);
  return Object.fromEntries(fields.map((field) => [field.name, field.name === 'time' ? field.value : countOf(field)]));
}

function yesOrNo({ line, name, value }: Field): boolean {
  if (!/^(?:yes|true|no|false)$/i.test(value)) throw errorAt(line, `"${name}" is yes or no, not "${value}".`);
  return /^[yt]/i.test(value);
}

function countOf({ line, name, value }: Field): number {
  if (!/^(?:\d+|\d{1,3}(?:[,_ ]\d{3})+)$/.test(value)) {
    throw errorAt(line, `"${name}" is a whole number such as 100, not "${value}".`);
  }
  return Number(value.replace(/\D/g, ''));
}
