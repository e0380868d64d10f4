import { anyOf } from '../../../shared/reports/output/any-of.ts';
import { digest } from '../digest.ts';
import { textOf } from '../disk.ts';
import type { BuildTool, Change, Version, Weakening } from '../types.ts';
import { withoutComments } from './comments.ts';

/** A build file changes with any honest work, so only what it says of the tests is compared. */
interface Rules {
  /** What makes tests run. More may be added, and none removed. */
  runs?: RegExp;
  /** What can stop tests from running or failing. It may be removed, and none added. */
  stops?: RegExp;
}

const TEST_SOURCE = /[\w./*${}-]{0,200}(?:[tT]est|[sS]pec)[\w./*-]{0,200}\.(?:cc?|cpp|cxx|zig|py|sh|java|go)\b/;
const any = (...patterns: RegExp[]) => anyOf(patterns, 'gm');

const RULES: Record<BuildTool, Rules> = {
  dotnet: {
    runs: any(
      /"[^"\n]*(?:Tests?|Specs)\.\w\wproj"|<Compile\s+Include="[^"]*(?:Tests?|Specs?)\.\w+"/,
      /"(?:Microsoft\.NET\.Test\.Sdk|xunit\.runner\.visualstudio|NUnit3TestAdapter|MSTest\.TestAdapter)"/,
      /<(?:IsTestProject>true|Threshold\w*>[^<]*)/,
    ),
    stops: any(
      /<Compile\s[^>]*(?:Remove|Exclude)=[^>]*|<Target\s+Name="VSTest"|<(?:IsTestProject|EnableDefault(?:Compile)?Items)>\s*[fF]alse/,
      /<(?:VSTest\w+|RunSettingsFilePath|TestingPlatformCommandLineArguments|DefaultItemExcludes|ExcludeByFile)>[^<]*/,
    ),
  },
  cmake: {
    runs: any(
      /\b(?:add_test|ADD_TEST)\s*\([^)]*\)|\b\w+_(?:discover|add)_tests\s*\(\s*[^\s)]+|\benable_testing\b|\binclude\s*\(CTest/,
      /\badd_subdirectory\s*\([^)]*[tT]est[^)]*|\b(?:FAIL_REGULAR_EXPRESSION|noTestsAction).*/,
      TEST_SOURCE,
    ),
    stops: any(
      /\b(?:DISABLED|WILL_FAIL|SKIP_RETURN_CODE|(?:PASS|SKIP)_REGULAR_EXPRESSION|TEST_FILTER|TEST_SPEC|CTEST_CUSTOM_TESTS_IGNORE)\b.*/,
      /\b(?:if|IF)\s*\(\s*(?:FALSE|OFF|0|false)\s*\)|\breturn\s*\(\)|\b(?:option|set)\s*\(\w*TEST\w*\s[^)]*(?:OFF|FALSE)/,
      /--gtest_filter\S*|\bNDEBUG\b|\blist\s*\((?:REMOVE_ITEM|FILTER)\s[^)]*(?:[tT]est|TEST)[^)]*|"filter"\s*:\s*\{[^}]*/,
    ),
  },
  meson: {
    runs: any(/\btest\s*\([^,]*,[^,)]*|\bsubdir\s*\([^)]*test[^)]*/, TEST_SOURCE),
    stops: any(/\b(?:should_fail|expected_fail|exclude_suites)\b.*|\bsubdir_done\b|\bif false\b|--gtest_filter\S*/),
  },
  bazel: {
    runs: any(/\b\w+_test\s*\(\s*name\s*=\s*"[^"]*"/, TEST_SOURCE),
    stops: any(
      /"manual"|\bflaky\s*=\s*(?:True|1)|--(?:test_\w*filters?|gtest_filter|deleted_packages|test_arg|run_under)\b.*|^[\w/.-]*test[\w/.-]*$/,
    ),
  },
  swift: {
    runs: any(/\.testTarget\s*\(\s*name:\s*"[^"]*"|BuildableName = "[^"]*\.xctest"|"name"\s*:\s*"\w*Tests"/),
    stops: any(
      /\.testTarget\s*\((?:(?!\.\w*[tT]arget\s*\(\s*name:[^)]*dependencies)[\s\S]){0,1000}?\b(?:exclude|sources):\s*\[[^\]]*/,
      /skipped = "YES"|<Test\s+Identifier = "[^"]*"|"(?:skipped|selected)Tests"\s*:\s*\[[^\]]*|"enabled"\s*:\s*false/,
    ),
  },
  beam: {
    runs: any(/\bthreshold:\s*\d+|\{(?:eunit_tests|min_coverage),.*/),
    stops: any(
      /(?:\btest|"test[.\w]*"):\s*[["&].*|\btest_(?:paths|pattern|\w+_filters):.*|\{(?:eunit_tests|ct_opts|alias),.*/,
    ),
  },
  clojure: {
    runs: any(/:(?:test|extra)-paths\s*\[[^\]]*\]|:exec-fn\s+\S+/),
    stops: any(/:test-(?:selectors|paths)\s*[[{][^\]}]*|:(?:excludes|nses|patterns|vars)\s*\[[^\]]*|"test"\s*\[[^\]]*/),
  },
  haskell: {
    runs: any(/^[tT]est-[sS]uite\s+\S+|^tests:|\b[mM]ain(?:-[iI]s)?:\s*\S*(?:Spec|Test)\S*|\b[A-Z][\w.]*Spec\b/),
    stops: any(/\b(?:[bB]uildable|tests):\s*[fF]alse|\btest-options:.*/),
  },
  dune: {
    runs: any(/\((?:tests?|inline_tests|cram|alias runtest)\b|\btest_\w+|\b\w+_tests?\b/),
    stops: any(/\((?:enabled_if|data_only_dirs|dirs|with-accepted-exit-codes)\b.*/),
  },
  zig: { runs: any(/\baddTest\b|\btest\w*\.dependOn\([^)]*/, TEST_SOURCE), stops: any(/\.filters?\s*=.*/) },
  ant: {
    runs: any(
      /<(?:junit|junitlauncher|testng|batchtest|fail)\b|\bhalton(?:failure|error)="(?:yes|true|on)"|<(?:test|include) name="[^"]*Test[^"]*"/,
    ),
    stops: any(
      /<exclude name="[^"]*Test[^"]*"|\bhalton(?:failure|error)="(?:no|false|off)"|<target name="[^"]*test[^"]*"[^>]*\b(?:if|unless)="[^"]*"/,
    ),
  },
};

/** The matches in `text` for which `other` has no equal one. */
function onlyIn(text: string, other: string, pattern: RegExp | undefined): string[] {
  const matches = (each: string) => (pattern ? (each.match(pattern) ?? []) : []);
  const squeezed = (match: string) => match.replace(/\s+/g, '');
  const left = matches(other).map(squeezed);
  return matches(text).filter(
    (match) => !left.includes(squeezed(match)) || !left.splice(left.indexOf(squeezed(match)), 1),
  );
}

/** `isGone` says whether a name is that of a test file that is gone, which is judged for itself. */
export function compareBuildFile(change: Change, tool: BuildTool, isGone: (name: string) => boolean): Weakening[] {
  const { path, before, after } = change;
  const read = (version?: Version) => (version?.bytes ? withoutComments(path, textOf(version.bytes)) : '');
  const [old, now] = [read(before), read(after)];
  const { runs, stops } = RULES[tool];
  const removed = onlyIn(old, now, runs);
  // A renamed test file takes its entry along.
  const renamed = removed.filter(isGone).slice(0, onlyIn(now, old, runs).length);
  const details = [
    ...removed.filter((match) => !renamed.includes(match)).map((match) => `${match} was removed`),
    ...onlyIn(now, old, stops).map((match) => `${match} was added`),
  ];
  const kind = before ? 'definition_changed' : 'definition_added';
  return details.map((detail) => ({ path, kind, detail, evidence: digest(detail.replace(/\s+/g, '')) }));
}
