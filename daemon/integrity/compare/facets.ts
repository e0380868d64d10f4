import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { SaxesParser } from 'saxes';
import { parse as parseToml } from 'smol-toml';
import type { Pace } from '../../../shared/pace.ts';
import { languageOf } from '../scope/conventions.ts';
import { planFor } from '../scope/makefile.ts';
import { readStatements } from '../syntax/read.ts';
import { closing, codeOf, tokensOf } from '../syntax/statement.ts';
import type { Aspect } from '../types.ts';

/** The named parts of a file that bear on a check, each in a form that layout and comments do not change. */
export type Facets = [name: string, content: string][];

export const WHOLE = 'the file';

/** Keys of JSON and TOML files, as dotted paths. Any other part is a Python tool's name. */
const KEYS: Record<string, string[]> = {
  runners: ['jest', 'mocha', 'ava', 'tap', 'nyc', 'c8', 'vitest', 'wireit', 'config'],
  linters: ['eslintConfig', 'eslintIgnore', 'xo', 'standard', 'prettier', 'stylelint'],
  bun: ['test', 'run', 'preload'],
  deno: ['tasks', 'test', 'lint', 'fmt', 'exclude', 'compilerOptions'],
  cargo: [
    'package.autotests',
    'lib.test',
    'lib.doctest',
    'lib.harness',
    'profile.test',
    'profile.dev.debug-assertions',
    'profile.dev.overflow-checks',
    'workspace.default-members',
    'workspace.exclude',
  ],
  lints: ['lints', 'workspace.lints'],
  hatch: ['tool.hatch.envs'],
  pdm: ['tool.pdm.scripts'],
};
const NPM_SETTING =
  /^["']?(script-?shell|shell-?emulator|ignore-?scripts|node-?options|if-?present|enable-?pre-?post-?scripts|workspaces?|bail|yarn-?path)\b/i;
const MAVEN_PLUGIN = /surefire|failsafe|jacoco|checkstyle|pmd|spotbugs|pitest|scalatest/;
const MAVEN_SETTING =
  /skip|surefire|failsafe|jacoco|coverage|^(maven\.test\.|test$|test[A-Z]|groups$|excludedGroups$|argLine$)/;

/** Throws when the file cannot be read as its format. */
export async function facetsOf(path: string, text: string, aspect: Aspect, pace: Pace): Promise<Facets> {
  const name = aspect.slice(aspect.indexOf(':') + 1);
  if (aspect.startsWith('script:')) return pick(structured(path, text), ['scripts', name]);
  if (aspect.startsWith('target:')) {
    const { preamble, rules } = planFor(text, [name], /justfile$|\.just$/i.test(path));
    const settings = preamble.map((line): Facets[0] => [
      line.startsWith('.PHONY') ? line : 'a variable or setting',
      line,
    ]);
    return [...settings, ...rules.map((rule): Facets[0] => [`the rule for ${rule.head}`, JSON.stringify(rule)])];
  }
  if (!aspect.startsWith('settings:')) return [[WHOLE, await normalised(path, text, pace)]];
  if (name === 'npmrc') {
    return linesOf(text).flatMap(
      (line): Facets => (NPM_SETTING.test(line) ? [[line.split(/[=: ]/)[0] ?? '', line.replaceAll(' ', '')]] : []),
    );
  }
  if (name === 'maven') return mavenFacets(text);
  if (name === 'vite') {
    return viteFacets((await readStatements('javascript', path, text, pace)).flatMap((each) => tokensOf(each)));
  }
  if (name === 'gradle') return gradleFacets(await readStatements('kotlin', path, text, pace));
  if (/\.(cfg|ini)$/.test(path)) return iniFacets(text, name);
  const data = structured(path, text);
  const picked = (KEYS[name] ?? [`tool.${name}`]).flatMap((key) => pick(data, key.split('.')));
  return name === 'cargo' ? [...picked, ...cargoTargets(data)] : picked;
}

function structured(path: string, text: string): unknown {
  if (path.endsWith('.toml')) return parseToml(text);
  const errors: ParseError[] = [];
  const data = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) throw new SyntaxError('not JSON');
  return data;
}

const canonical = (data: unknown): string =>
  JSON.stringify(data, (_, value) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.entries(value)
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([key, each]) => [`${key}:`, each])
      : value,
  ) ?? '';

const at = (data: unknown, keys: string[]) =>
  keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);

function pick(data: unknown, keys: string[]): Facets {
  const value = at(data, keys);
  return value === undefined ? [] : [[keys.join('.'), canonical(value)]];
}

const linesOf = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => !/^\s*($|#(?!!)|;(?!;))/.test(line));

async function normalised(path: string, text: string, pace: Pace): Promise<string> {
  const language = languageOf(path);
  if (language) return (await readStatements(language, path, text, pace)).map(codeOf).join('\n');
  if (/\.(jsonc?|toml)$/.test(path) || /^\s*\{/.test(text)) return canonical(structured(path, text));
  const lines = linesOf(text);
  if (/\.ya?ml$/.test(path)) return lines.join('\n');
  return lines
    .map((line) => (/\.(ini|cfg)$|rc$/.test(path) ? line.trim().replace(/ ?= ?/, '=') : line.trim()))
    .join('\n');
}

function iniFacets(text: string, tool: string): Facets {
  const section = new RegExp(`^\\[(tool:)?${tool === 'tox' ? '(tox|testenv)' : tool}\\b`);
  let current = '';
  return linesOf(text).flatMap((line): Facets => {
    if (line.startsWith('[')) current = line;
    return section.test(current) ? [[current, line.trim().replace(/ ?= ?/, '=')]] : [];
  });
}

/** Naming a new test target is how a test is added; its other keys can turn tests off. */
function cargoTargets(data: unknown): Facets {
  return ['test', 'bin'].flatMap((kind) =>
    [at(data, [kind]) ?? []]
      .flat()
      .flatMap((target) =>
        ['test', 'harness', 'required-features'].flatMap((key) =>
          pick(target, [key]).map(([, value]): Facets[0] => [`${key} of ${at(target, ['name'])}`, value]),
        ),
      ),
  );
}

function viteFacets(tokens: string[]): Facets {
  return tokens.flatMap((token, start): Facets => {
    if (token !== 'test' || !/^[{,]$/.test(tokens[start - 1] ?? '') || tokens[start + 2]?.startsWith('/')) return [];
    // Settings that are built elsewhere in the file make all of it count.
    const own = tokens[start + 2] === '{' ? tokens.slice(start, closing(tokens, start + 2)) : tokens;
    return [['test', own.join(' ')]];
  });
}

function gradleFacets(statements: Awaited<ReturnType<typeof readStatements>>): Facets {
  return statements.flatMap((statement): Facets => {
    const first = String(statement[0]);
    if (/^(dependencies|libraryDependencies|plugins|repositories|import|buildscript)$/.test(first)) return [];
    const last = statement.at(-1);
    if (
      /^(allprojects|subprojects|android|kotlin|tasks)$/.test(first) &&
      statement.length === 2 &&
      Array.isArray(last)
    ) {
      return gradleFacets(last);
    }
    const code = codeOf(statement);
    return /\btest|Test|jacoco|kover|\bcheck|ignoreFailures|detekt|spotbugs|\bpmd|excludedTask|enabled = false|onlyIf/.test(
      code,
    )
      ? [[`the ${first} block`, code]]
      : [];
  });
}

function mavenFacets(text: string): Facets {
  const facets: Facets = [];
  const open: { name: string; content: string; artifact?: string }[] = [];
  const parser = new SaxesParser();
  const addText = (content: string) => {
    const element = open.at(-1);
    if (element) element.content += content.trim();
  };
  parser.on('opentag', ({ name }) => void open.push({ name, content: '' }));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    const element = open.pop();
    const parent = open.at(-1);
    if (!element || !parent) return;
    const { name, content, artifact = '' } = element;
    if (name === 'artifactId') parent.artifact = content;
    if (name === 'plugin' && MAVEN_PLUGIN.test(artifact)) facets.push([artifact, content]);
    else if (MAVEN_SETTING.test(name) && !/version$/i.test(name)) facets.push([name, content]);
    if (name !== 'version' && name !== 'dependencies') parent.content += `<${name}>${content}</>`;
  });
  parser.write(text).close();
  return facets;
}
