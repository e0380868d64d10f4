import { posix } from 'node:path';
import { hasInlineTests, roleOf } from '../../integrity/scope/conventions.ts';

/** The tests need these as they are now, to be found and to load their own dependencies. */
const TEST_SETUP =
  /^(package(-lock)?\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|(vitest|jest|playwright)\.(config|workspace)\.\w+|conftest\.py|pytest\.ini|pyproject\.toml|(uv|poetry)\.lock|[\w-]*requirements[\w-]*\.txt|go\.(mod|sum)|Cargo\.(toml|lock)|pom\.xml|build\.gradle(\.kts)?|Gemfile(\.lock)?|composer\.(json|lock))$/;
const RUST_TEST_MODULE = /^#\[cfg\(test\)\]\s*(#\[[^\n]*\]\s*)*(pub )?mod \w+\s*[{;]/m;

/** Whether a changed file belongs to the tests, and so stays as it is when the change is taken away. */
export function belongsToTests(path: string): boolean {
  const role = roleOf(path);
  return (!!role && role !== 'inline') || TEST_SETUP.test(posix.basename(path));
}

/** Splits a Rust file at its test module, which by convention comes last. */
function splitAtTests(content: Buffer): [source: string, tests: string] {
  const text = content.toString();
  const start = RUST_TEST_MODULE.exec(text)?.index ?? text.length;
  return [text.slice(0, start), text.slice(start)];
}

/** A source file as it was at the start, with the tests that it holds now. Undefined if it did not exist then. */
export function withoutChange(path: string, before: Buffer | undefined, now: Buffer | undefined): Buffer | undefined {
  if (!before || !now || roleOf(path) !== 'inline' || !hasInlineTests(now.toString())) return before;
  return Buffer.from(splitAtTests(before)[0] + splitAtTests(now)[1]);
}
