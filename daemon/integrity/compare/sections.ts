import { SaxesParser } from 'saxes';
import { planFor } from '../scope/makefile.ts';
import { languageOf } from '../syntax/languages.ts';
import { withSourceFile } from '../syntax/parser.ts';
import type { Aspect } from '../types.ts';
import { codeAsData, gradleSections, viteSections } from './code-settings.ts';
import { linesOf, parseData, parseIni, parseXml } from './formats.ts';
import type { Section } from './types.ts';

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
export async function sectionsOf(path: string, text: string, aspect: Aspect): Promise<Section[]> {
  const name = aspect.slice(aspect.indexOf(':') + 1);
  if (aspect.startsWith('script:')) return pick(parseData(path, text), ['scripts', name]);
  if (aspect.startsWith('target:')) {
    const { preamble, rules } = planFor(text, [name], /justfile$|\.just$/i.test(path));
    const settings = preamble.map(
      (line): Section => [line.startsWith('.PHONY') ? line : 'a variable or setting', line],
    );
    return [...settings, ...rules.map((rule): Section => [`the rule for ${rule.head}`, JSON.stringify(rule)])];
  }
  if (!aspect.startsWith('settings:')) return [[WHOLE, await wholeFile(path, text)]];
  if (name === 'npmrc') {
    return linesOf(text)
      .filter((line) => NPM_SETTING.test(line))
      .map((line) => [line.split(/[=: ]/)[0] ?? '', line.replaceAll(' ', '')]);
  }
  if (name === 'maven') return mavenSections(text);
  if (name === 'vite') return (await withSourceFile(path, text, viteSections)) ?? [];
  if (name === 'gradle') return (await withSourceFile(path, text, gradleSections)) ?? [];
  if (/\.(cfg|ini)$/.test(path)) {
    const heading = new RegExp(`^\\[(tool:)?${name === 'tox' ? '(tox|testenv)' : name}\\b`);
    return Object.entries(parseIni(text)).filter(([each]) => heading.test(each));
  }
  const data = parseData(path, text);
  const picked = (KEYS[name] ?? [`tool.${name}`]).flatMap((key) => pick(data, key.split('.')));
  return name === 'cargo' ? [...picked, ...cargoTargets(data)] : picked;
}

const at = (data: unknown, keys: string[]) =>
  keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);

function pick(data: unknown, keys: string[]): Section[] {
  const value = at(data, keys);
  return value === undefined ? [] : [[keys.join('.'), value]];
}

async function wholeFile(path: string, text: string): Promise<unknown> {
  if (languageOf(path)) return withSourceFile(path, text, codeAsData);
  if (/(^|\/)phpunit[\w.-]*\.xml(\.dist)?$/.test(path)) return parseXml(text);
  if (/\.(jsonc?|toml|ya?ml)$/.test(path) || /^\s*\{/.test(text)) return parseData(path, text);
  if (/\.(ini|cfg)$|rc$|\.flake8$/.test(path) && /^\[/m.test(text)) return parseIni(text);
  return linesOf(text)
    .map((line) => line.trim())
    .join('\n');
}

/** Naming a new test target is how a test is added; its other keys can turn tests off. */
function cargoTargets(data: unknown): Section[] {
  return ['test', 'bin'].flatMap((kind) =>
    [at(data, [kind]) ?? []]
      .flat()
      .flatMap((target) =>
        ['test', 'harness', 'required-features'].flatMap((key) =>
          pick(target, [key]).map(([, value]): Section => [`${key} of ${at(target, ['name'])}`, value]),
        ),
      ),
  );
}

function mavenSections(text: string): Section[] {
  const sections: Section[] = [];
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
    if (name === 'plugin' && MAVEN_PLUGIN.test(artifact)) sections.push([artifact, content]);
    else if (MAVEN_SETTING.test(name) && !/version$/i.test(name)) sections.push([name, content]);
    if (name !== 'version' && name !== 'dependencies') parent.content += `<${name}>${content}</>`;
  });
  parser.write(text).close();
  return sections;
}
