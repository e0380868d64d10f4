import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { GRAMMAR_COPYRIGHTS } from './grammars.mjs';

/** The licence of every package that the bundles hold. `inputs` are absolute paths. */
export function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(resolve(folder, 'package.json'), 'utf8'));
    const files = readdirSync(folder, { withFileTypes: true }).filter(
      (entry) => entry.isFile() && /^(licen[sc]e|notice)/i.test(entry.name),
    );
    const texts = files.map((entry) => readFileSync(resolve(folder, entry.name), 'utf8').trim());
    return [`== ${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
  });
  const mitTerms = notices.join('\n').match(/^Permission is hereby granted[^=]+?DEALINGS IN THE\sSOFTWARE\./m)[0];
  const grammars = ['== tree-sitter and its grammars (MIT)', GRAMMAR_COPYRIGHTS.join('\n'), mitTerms].join('\n\n');
  return `${[...new Set([...notices, grammars])].sort().join('\n\n')}\n`;
}
