import { posix } from 'node:path';
import { type Check, type Folder, valueAt } from './folder.ts';

const LOCKFILES = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock', '.yarnrc.yml'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
const PURPOSES: [RegExp, string][] = [
  [/^(?:tests?|e2e|coverage)(?:[:_-]|$)/, 'Tests pass'],
  [/^(?:type-?check|check[:-]types|types|tsc)$/, 'Types check'],
  [/^lint(?:[:_-]|$)/, 'Lint passes'],
  [/^(?:(?:format|fmt|prettier)[:-]check|check[:-]format)$/, 'Formatting is right'],
  [/^(?:check|verify|validate|ci)$/, 'Checks pass'],
  [/^build$/, 'The build succeeds'],
];
const UNSUITABLE_NAME =
  /[^\w:.-]|[:_-](?:watch|dev|fix|write|ui|debug|update|open|serve|headed|staged|setup)(?![a-z])/i;
/** Never ends, or changes what it is meant to check. */
export const WATCHES_OR_FIXES =
  /--(?:watch(?:All)?|fix|write|apply|ui|update(?:-?snapshots?)?)(?![\w-]|[= ]false)|\b(?:nodemon|cypress open|vitest (?:watch|dev))\b|\b(?:tsc|mocha|vitest|ava|rollup|webpack)\b[^&|;]* -w\b|\b(?:jest|vitest)\b[^&|;]* -u\b/i;
const PLACEHOLDER = /no test specified|^\s*(?:(?:echo\b[^&;|]*|exit \d+|true)\s*(?:&&|;)?\s*)*$/;

export const manifestOf = (folder: Folder) => folder.parsed('package.json', JSON.parse);

export function nodeChecks(folder: Folder): Check[] {
  const manifest = manifestOf(folder);
  const entries = Object.entries(valueAt(manifest, 'scripts') ?? {});
  const scripts = new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
  if (scripts.size === 0) return [];
  const manager = packageManager(folder);
  const usable = [...scripts.keys()].filter(
    (name) =>
      !UNSUITABLE_NAME.test(name) &&
      !PLACEHOLDER.test(scripts.get(name) ?? '') &&
      !WATCHES_OR_FIXES.test(withCalledScripts(name, scripts)),
  );
  const mainTest = ['test', 'test:ci', 'test:run', 'test:unit', 'tests'].find((name) => usable.includes(name));
  return PURPOSES.flatMap(([pattern, purpose]) =>
    usable
      .filter((name) => pattern.test(name))
      .map((name): Check => {
        const script = scripts.get(name) ?? '';
        return {
          kind: name === mainTest ? 'test' : 'other',
          description: name !== mainTest && /[:_-]|e2e|coverage/.test(name) ? `${purpose} (${name})` : purpose,
          command: commandFor(manager, name, script),
          report: junitReport(script, manifest),
        };
      }),
  );
}

function packageManager(folder: Folder): string {
  for (const place of folder.lineage()) {
    const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(valueAt(manifestOf(place), 'packageManager')))?.[1];
    const manager = declared ?? Object.entries(LOCKFILES).find(([, files]) => place.has(...files))?.[0];
    if (manager) return manager;
  }
  return 'npm';
}

function withCalledScripts(name: string, scripts: Map<string, string>): string {
  const names = new Set([name]);
  for (const caller of names) {
    for (const [, called = ''] of scripts.get(caller)?.matchAll(/\b(?:npm|pnpm|yarn|bun) (?:run )?([\w:.-]+)/g) ?? []) {
      names.add(called);
    }
  }
  return [...names].map((each) => scripts.get(each)).join(' ; ');
}

function commandFor(manager: string, name: string, script: string): string {
  // `bun test` is Bun's own runner, not the script.
  const run = name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`;
  // These two watch unless told not to, even without a terminal.
  if (/\b(?:react-scripts|craco) test\b/.test(script)) return `CI=true ${run}`;
  if (/\bng test\b(?!.*watch)/.test(script)) return `${run}${manager === 'npm' ? ' --' : ''} --watch=false`;
  return run;
}

/** Only what the script or package.json spells out: a config file is code, and may write its report in CI alone. */
function junitReport(script: string, manifest: unknown): string | undefined {
  if (/\bcd |\$|\|\||--(?:root|rootDir|config)\b| -c |JEST_JUNIT/.test(script)) return undefined;
  const named =
    /--test-reporter[= ]junit --test-reporter-destination[= ]["']?([^\s"']+\.xml)/.exec(script) ??
    (/\bvitest\b.*--reporter[= ]junit/.test(script)
      ? /--outputFile(?:\.junit)?[= ]["']?([^\s"']+\.xml)/.exec(script)
      : null);
  if (named) return named[1];
  if (!/(?:^|\s)jest(?:\s|$)/.test(script)) return undefined;
  const configured = [valueAt(manifest, 'jest', 'reporters')].flat().find((each) => [each].flat()[0] === 'jest-junit');
  if (!(script.includes('--reporters') ? script.includes('jest-junit') : configured)) return undefined;
  const option = (name: string) => valueAt(manifest, 'jest-junit', name) ?? valueAt(configured, '1', name);
  if (option('uniqueOutputName')) return undefined;
  const path = option('outputFile') ?? `${option('outputDirectory') ?? '.'}/${option('outputName') ?? 'junit.xml'}`;
  return posix.normalize(String(path).replace('<rootDir>', '.'));
}
