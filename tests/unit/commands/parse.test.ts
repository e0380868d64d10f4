import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCommand } from '../../../client/commands/parse.ts';
import { slashArguments } from '../../../client/commands/slash-line.ts';
import { isGoalError } from '../../../shared/errors.ts';

function typed(line: string) {
  const { command, args, flags } = parseCommand('/goal', slashArguments(line, 'this-session'));
  return [command.name, args, flags];
}

describe('what is typed after /goal', () => {
  test.each([
    ["set the user's tests don't fail", 'set', ["the user's tests don't fail"], {}],
    ['Fix the build', 'set', ['Fix the build'], {}],
    ['set "Quoted as a whole"', 'set', ['Quoted as a whole'], {}],
    ['"status" of orders is shown', 'set', ['"status" of orders is shown'], {}],
    ['--replace ship it --start', 'set', ['ship it'], { replace: true, start: true }],
    ['Add a --json flag to export --start', 'set', ['Add a --json flag to export'], { start: true }],
    ['Make export take --json', 'set', ['Make export take --json'], {}],
    ['--json output is broken', 'set', ['--json output is broken'], {}],
    [
      'Make --replace, --yes and -y work --max-stops 3',
      'set',
      ['Make --replace, --yes and -y work'],
      { 'max-stops': '3' },
    ],
    ['Add support for --replace', 'set', ['Add support for --replace'], {}],
    ['Add a --check flag --check "npm test"', 'set', ['Add a --check flag'], { check: ['npm test'] }],
    ['Make --file accept globs', 'set', ['Make --file accept globs'], {}],
    ['Add a --jsonl flag', 'set', ['Add a --jsonl flag'], {}],
    ['"Fix it" --json', 'set', ['Fix it'], { json: true }],
    ['note tried --help and --json', 'note', ['tried --help and --json'], {}],
    ['set --help', 'set', [], { help: true }],
    ['set support --verbose\nand more', 'set', ['support --verbose\nand more'], {}],
    [
      "set x --check \"npm test -- -t 'a b'\" --check='go vet' --check “make it”",
      'set',
      ['x'],
      { check: ["npm test -- -t 'a b'", 'go vet', 'make it'] },
    ],
    ['set mine --session', 'set', ['mine'], { session: 'this-session' }],
    ['stop the leak', 'set', ['stop the leak'], {}],
    ['Fix it --check pytest --start', 'set', ['Fix it'], { check: ['pytest'], start: true }],
    ['Fix --check "pytest" it', 'set', ['Fix it'], { check: ['pytest'] }],
    ['STATUS', 'status', [], {}],
    ['complete -y', 'achieved', [], { yes: true }],
    ["task fail t1 it didn't  work", 'task fail', ['t1', "it didn't  work"], {}],
    ['import "my docs/prd.md" --yes', 'import', ['my docs/prd.md'], { yes: true }],
    ['note - a dash first', 'note', ['- a dash first'], {}],
  ])('%j', (line, ...expected) => expect(typed(line)).toEqual(expected));

  test.each([
    ['stop', 'Did you mean `/goal pause` or `/goal abandon`?'],
    ['done', 'Did you mean `/goal check` or `/goal achieved`?'],
    ['Fix it --check npm test', '--check "npm test"'],
    ['set Fix it --check pytest -q --start', '--check "pytest -q"'],
    ['pasue', 'Did you mean `/goal pause`?'],
    ['abandn it is hopeless', 'Did you mean `/goal abandon`?'],
    ['blcok need a key', 'Did you mean `/goal block`?'],
    ['clear the cache on logout', '/goal set'],
    ['complete the migration to v2', '/goal set'],
    ['status --jsno', 'Did you mean --json?'],
    ['Fix it --max-stop 3', 'Did you mean --max-stops?'],
    ['Fix it --chek "npm test" --start', 'Did you mean --check?'],
    ['Fix it —check pytest', 'Did you mean --check?'],
    ['Fix it --Max_Stops=3', 'Did you mean --max-stops?'],
    ['Fix it --repalce', 'Did you mean --replace?'],
    ['set x --check', 'needs a value'],
    ['set x --max-stops 1 --max-stops 2', 'given twice'],
    ['resume --start=yes', 'takes no value'],
    ['reject c1', 'REASON is missing'],
  ])('%j is refused', (line, message) => expect(() => typed(line)).toThrow(message));

  test('a statement of several words comes through as it was typed', () => {
    const word = fc.stringMatching(/^[a-zA-Z'`$é*.\\]{1,8}$/);
    const gap = fc.constantFrom(' ', '  ', '\n', '\n\n\t');
    const statement = fc
      .array(fc.tuple(gap, word), { minLength: 1, maxLength: 12 })
      .map((rest) => `Make${rest.flat().join('')}`);
    fc.assert(
      fc.property(statement, (text) => void expect(typed(`set --start ${text} --replace`)[1]).toEqual([text])),
      { seed: 3, numRuns: 1_000 },
    );
  });

  test('any line gives a command or an error for the user', () => {
    const piece = fc.constantFrom(
      'set',
      'task',
      'add',
      '--check',
      '--',
      '--__proto__',
      '-C',
      '"',
      "'",
      '“',
      '=',
      ' ',
      ' ',
      '\n',
      '\\',
      'x',
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        try {
          return typed(pieces.join('')).length === 3;
        } catch (error) {
          return isGoalError(error);
        }
      }),
      { seed: 4, numRuns: 3_000 },
    );
  });
});

describe('a terminal command line', () => {
  test('takes common flags anywhere, and text after --', () => {
    expect(parseCommand('goalctl', ['-C', 'dir', '--json', 'note', '--', '--odd', 'text'])).toMatchObject({
      args: ['--odd text'],
      flags: { directory: 'dir', json: true },
    });
  });
});
