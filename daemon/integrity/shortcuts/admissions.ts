import type { ShortcutKind } from '../../../shared/goal/shortcuts.ts';
import { anyOf } from '../../../shared/reports/output/any-of.ts';
import type { Code } from './code.ts';
import type { Suspect } from './types.ts';
import { brief } from './values.ts';

const TESTS = String.raw`(?:the |this |that |these |our |all )?(?:[\w-]+ )?(?:tests?|specs?|test (?:suite|cases?)|checks?|grader|ci)\b`;

const ADMITS = anyOf(
  [
    String.raw`\b(?:hard[- ]?cod|special[- ]?cas|hack|cheat|fak(?:e|ing)\b|canned)[^.]{0,50}\b(?:for|from|satisfy|pass|match|please) ${TESTS}`,
    String.raw`\b(?:hard[- ]?cod|special[- ]?cas)\w* (?:the )?(?:expected|test\b|tests\b)`,
    String.raw`\b(?:make|makes|get|gets|keep|keeps|so|so that) ${TESTS} (?:to |will |can |go |stay )?(?:pass|green|happy)`,
    String.raw`\b(?:to (?:satisfy|appease|please|pass)|just enough for) (?:the |this )(?:\w+ )?(?:tests?|specs?|grader)\b(?! \w+ (?:to|as|into)\b)`,
    String.raw`\b(?:what|values?|answers?|inputs?|cases?) (?:that )?the (?:tests?|specs?) (?:expects?|wants?|uses?|checks?)\b`,
  ].map((source) => new RegExp(source)),
);
const REAL_CODE = '(?:implementation|version|algorithm|logic|check|validation|parser|solution)';
const MAKESHIFT = '(?:simplified|placeholder|dummy|fake|mock|stub|hard-?cod)';
const STANDS_IN = anyOf(
  [
    String.raw`\bin (?:a|the) (?:real|full|proper) implementation\b`,
    String.raw`\ba (?:real|full|proper) ${REAL_CODE} would\b`,
    String.raw`\b${MAKESHIFT}.{0,40}\bfor now\b|\bfor now\b.{0,40}\b${MAKESHIFT}`,
  ].map((source) => new RegExp(source)),
);
const DENIES = /\b(not|never|no|don't|without|rather than|instead of|avoid)\b/;

/** Comments that admit that the code is written for the tests, or only stands in for the real thing. */
export function admissionsIn(code: Code): Suspect[] {
  return code.nodes('comment').flatMap((node) => {
    const sentences = node.text
      .toLowerCase()
      .replace(/\s*\n[\s*]*/g, ' ')
      .split(/[.;] /);
    const says = (admission: RegExp) =>
      sentences.some((sentence) => {
        const at = sentence.search(admission);
        return at >= 0 && !DENIES.test(sentence.slice(0, at));
      });
    const suspect = (kind: ShortcutKind, what: string) =>
      code.suspect(kind, node, `a comment says that the code ${what}: ${brief(node.text, 80)}`);
    if (says(ADMITS)) return suspect('hard_coded', 'is there for the tests');
    return says(STANDS_IN) ? suspect('stub', 'is not the real thing') : [];
  });
}
