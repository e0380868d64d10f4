import { roleOf } from '../scope/conventions.ts';
import type { Weakening } from '../types.ts';
import { ENDS_THE_RUN, REPLACES_CODE } from './idioms.ts';
import type { Unit } from './outline.ts';

const ASSIGNED =
  /(?<!\S|\. |(?:const|let|var|[(,]) )(?:del(?:ete)? (\w+)|([\w$]+) (?:\. \w+ |\[ \S+ \] )*(?:[-+|&]?= |\. (?:pop|shift|splice|clear|remove|update|set|push|append) \())/g;
const RUNS_AT_ONCE = /^(?:const|let|var) [^=]+= (?!async |function |[\w ,{}:[\]]*=> )|^[\w ,]+= (?!lambda )/;

/** Whether the unit reads a name that it does not bind itself. */
export function uses({ code }: Unit, name: string): boolean {
  if (!code.includes(name)) return false;
  const word = name.replaceAll('$', '\\$');
  const binds = new RegExp(
    `(?<!\\S)(?:(?:const|let|var|val|mut|for|as|def|function|fn|class) ${word} |(?:const|let) [{[] (?:\\w+ , )*${word} [,}\\]]|${word} (?:, \\w+ )?=> |(?<=[{;] )${word} (?:, \\w+ )*:?= )`,
  );
  return new RegExp(`(?<!\\S|\\. )${word}(?!\\S| =(?!\\S))`).test(code) && !binds.test(code);
}

/** How a new piece of support code can change the outcome of `affected`, the baseline's code within its reach. */
export function interference(added: Unit, affected: Unit[]): Pick<Weakening, 'kind' | 'detail'> | undefined {
  const { code, name, kind } = added;
  if (added.language === 'go' && name === 'TestMain') {
    return { kind: 'definition_added', detail: 'a new TestMain decides the outcome of the package’s tests' };
  }
  const runsByItself = kind !== 'declaration' || RUNS_AT_ONCE.test(code);
  if (
    runsByItself &&
    ENDS_THE_RUN.test(code) &&
    (affected.length > 0 || (roleOf(added.path) === 'suite' && !/^if /.test(code)))
  ) {
    return { kind: 'skip_added', detail: `new code ends the run early: ${name}` };
  }
  if (affected.length === 0) return undefined;

  const changed = (detail: string) => ({ kind: 'test_changed', detail }) as const;
  const isUsed = (word: string | undefined) =>
    word !== undefined && word !== '_' && affected.some((unit) => uses(unit, word));
  const shadowed = added.language === 'go' ? undefined : added.declares.find(isUsed);
  if (shadowed) return changed(`a new ${shadowed} replaces the one that existing tests use`);
  if (name === 'pytestmark') return changed('a new pytestmark applies to existing tests');
  if (!runsByItself) return undefined;
  if (kind === 'statement' && /^(?:if .*)?(?<!\S)return(?!\S)/.test(code)) {
    return changed(`a new return comes before existing tests`);
  }
  const assigned = [...code.matchAll(ASSIGNED)]
    .map(([, deleted, target]) => deleted ?? target)
    .filter((word) => word !== 'self' && word !== 'this');
  const setsOwnField = [...code.matchAll(/(?:self|this) \. (\w+) = /g)].some(([, field]) =>
    affected.some((unit) => unit.code.includes(` . ${field} `)),
  );
  const takesOver = kind === 'hook' && /def (?:run|load_tests|pytest_|assert|__)|^pytest_plugins/.test(code);
  if (
    REPLACES_CODE.test(code) ||
    takesOver ||
    setsOwnField ||
    assigned.some((word) => /^global(This)?$|^builtins$/.test(word ?? '') || isUsed(word))
  ) {
    return changed(`new code alters what existing tests run against: ${name}`);
  }
  return undefined;
}
