import {
  CRITERION_MARKS,
  type EditableCriterion,
  type EditableGoal,
  ESCAPED,
  LOOKS_LIKE_A_FIELD,
  type SectionName,
  TEXT_FIELDS,
} from './format.ts';

const HELP = `<!--
Edit, save and close. Text is taken as you type it; put several lines between \`\`\` fences.
Keep a criterion's [c1] to keep its result. A new one needs no id:
  - Coverage is at least 90%
    - check: npm run coverage
Its fields: check, match, report, expect, inputs, timeout, parallel, final, serve, ready, cwd.
With none, you sign it off.
-->`;

// Editors and terminals change or hide these: control characters but tab and newline, and half a surrogate pair.
const FRAGILE = /(?![\n\t])[\p{Cc}\p{Cs}\uFEFF\u2028\u2029]/u;
const OPENS_A_BLOCK = /^(?:[-*+•#]|\d+[.)](?:\s|$)|```|~~~|<!--)/;

export function renderGoal(goal: EditableGoal): string {
  const { stops, time, tokens } = goal.limits;
  const sections: Record<SectionName, string[]> = {
    Goal: prose(goal.statement),
    Brief: goal.brief === undefined ? [] : prose(goal.brief),
    Criteria: goal.criteria.flatMap(criterion),
    Constraints: goal.constraints.flatMap((text) => item('', text)),
    Risks: goal.risks.flatMap((text) => item('', text)),
    'Open questions': goal.open_questions.flatMap((text) => item('', text)),
    Sources: goal.sources.flatMap(({ path, brief }) => [
      ...codeItem('', path),
      ...indent(brief ? item('brief:', brief) : []),
    ]),
    'Tests may change': goal.tests_may_change.flatMap((glob) => codeItem('', glob)),
    'Tests may fail': (goal.may_fail ?? []).flatMap((name) => codeItem('', name)),
    Limits: Object.entries({ stops, time, tokens }).flatMap(([label, value]) =>
      value === undefined ? [`- ${label}:`] : valueItem(`${label}:`, String(value)),
    ),
  };
  const parts = Object.entries(sections).flatMap(([name, lines]) => [
    `${name === 'Goal' ? '#' : '##'} ${name}`,
    ...(lines.length ? [lines.join('\n')] : []),
  ]);
  return `${[HELP, ...parts].join('\n\n')}\n`;
}

function criterion(terms: EditableCriterion): string[] {
  const { id, description, inputs = [], parallel, final } = terms;
  const hasUsualId = id !== undefined && /^c\d+$/.test(id);
  const label = hasUsualId ? `[${id}]` : '';
  const isMisleading = CRITERION_MARKS.exec(description)?.[0] || LOOKS_LIKE_A_FIELD.test(description);
  const fields = Object.entries(TEXT_FIELDS).flatMap(([name, key]) => {
    const value = terms[key];
    return value === undefined ? [] : (name === 'timeout' ? valueItem : codeItem)(`${name}:`, value);
  });
  return [
    ...(isMisleading ? fencedItem(label, description) : item(label, description)),
    ...indent([
      ...fields,
      ...inputs.flatMap((glob) => codeItem('inputs:', glob)),
      ...Object.entries({ parallel, final }).flatMap(([name, isOn]) =>
        isOn === undefined ? [] : `- ${name}: ${isOn ? 'yes' : 'no'}`,
      ),
      ...(id === undefined || hasUsualId ? [] : codeItem('id:', id)),
    ]),
  ];
}

const indent = (lines: string[]) => lines.map((line) => line && `  ${line}`);
const isTrimmed = (text: string) => text !== '' && text === text.trim() && !FRAGILE.test(text);
const isOneLine = (text: string) => isTrimmed(text) && !text.includes('\n');
const bullet = (label: string, text: string) => ['-', label, text].filter(Boolean).join(' ');

function prose(text: string): string[] {
  return isTrimmed(text) && !/^[\s\d.)*+-]*(?:#|```|~~~)/m.test(text) ? [text] : fenced(text);
}

function item(label: string, text: string): string[] {
  return isOneLine(text) && (label || !OPENS_A_BLOCK.test(text)) ? [bullet(label, text)] : fencedItem(label, text);
}

function codeItem(label: string, text: string): string[] {
  return isOneLine(text) && !text.includes('`') ? [bullet(label, `\`${text}\``)] : fencedItem(label, text);
}

const valueItem = (label: string, text: string) => (/^\w+$/.test(text) ? item : codeItem)(label, text);

const fencedItem = (label: string, text: string) => [bullet(label, ''), ...indent(fenced(text))];

function fenced(text: string): string[] {
  // Many editors strip spaces at the ends of lines on saving.
  const escaped = FRAGILE.test(text) || /[ \t]$/m.test(text);
  const body = escaped ? JSON.stringify(text).replace(new RegExp(FRAGILE, 'gu'), unicodeEscape) : text;
  const longestRun = (body.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return [escaped ? fence + ESCAPED : fence, ...body.split('\n'), fence];
}

const unicodeEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
