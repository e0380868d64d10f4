import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const fromVscode = (name) => `@vscode/tree-sitter-wasm/wasm/${name}.wasm`;
const fromCollection = (name) => `tree-sitter-wasm/out/${name}/tree-sitter-${name}.wasm`;

/**
 * Each grammar's file and copyright. The packages hold the builds without their makers' notices.
 * All are under the MIT licence. The names are those of daemon/integrity/syntax/languages.ts.
 */
const GRAMMARS = {
  javascript: [fromVscode('tree-sitter-javascript'), '2014 Max Brunsfeld'],
  typescript: [fromVscode('tree-sitter-typescript'), '2017 Max Brunsfeld'],
  tsx: [fromVscode('tree-sitter-tsx'), '2017 Max Brunsfeld'],
  python: [fromVscode('tree-sitter-python'), '2016 Max Brunsfeld'],
  go: [fromVscode('tree-sitter-go'), '2014 Max Brunsfeld'],
  rust: [fromVscode('tree-sitter-rust'), '2017 Maxim Sokolov'],
  java: [fromVscode('tree-sitter-java'), '2017 Ayman Nadeem'],
  ruby: [fromVscode('tree-sitter-ruby'), '2016 Rob Rix'],
  php: [
    fromVscode('tree-sitter-php'),
    '2017 Josh Vera, GitHub; 2019 Max Brunsfeld, Amaan Qureshi, Christian Frøystad, Caleb White',
  ],
  csharp: [fromVscode('tree-sitter-c-sharp'), '2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors'],
  kotlin: [fromCollection('kotlin'), '2019 fwcd'],
  scala: [fromCollection('scala'), '2018 Max Brunsfeld and GitHub'],
  groovy: [fromCollection('groovy'), '2024 Murtaza Javaid'],
};

export const GRAMMAR_COPYRIGHTS = [
  'tree-sitter: Copyright (c) 2018 Max Brunsfeld',
  ...Object.entries(GRAMMARS).map(([name, [, holder]]) => `${name} grammar: Copyright (c) ${holder}`),
];

/** Copies tree-sitter and its grammars, which compress to a tenth of their size. Returns the files that it read. */
export function copyGrammars(root, outdir) {
  const folder = join(outdir, 'grammars');
  mkdirSync(folder);
  copyFileSync(join(root, 'node_modules', fromVscode('tree-sitter')), join(folder, 'runtime.wasm'));
  return Object.entries(GRAMMARS).map(([name, [file]]) => {
    const source = join(root, 'node_modules', file);
    writeFileSync(join(folder, `${name}.wasm.gz`), gzipSync(readFileSync(source), { level: 3 }));
    return source;
  });
}

/** Edits to tree-sitter's bindings that change nothing but their speed. Most of these lines run several times a node. */
const FASTER_LINES = [
  // Its bundler names each closure anew whenever one is made.
  [/var __name = .*/, 'var __name = (target) => target;'],
  // V8 is slow to give an object a field whose name is a number.
  [/(__name\(this, "Node"\);.*?)\[0\] = 0;(.*?)this\[0\](.*?)node\[0\]/s, '$1handle = 0;$2this.handle$3node.handle'],
  // Each look at a node's kind or end is a call into WebAssembly, and a node is asked for both many times.
  [/ {2}_namedChildren;/, '$& _typeId; _endIndex;'],
  [
    /(get typeId\(\) \{)(\s*marshalNode\(this\);\s*return)/,
    '$1 if (this._typeId) return this._typeId; $2 this._typeId =',
  ],
  [
    /(get endIndex\(\) \{)(\s*marshalNode\(this\);\s*return)/,
    '$1 if (this._endIndex) return this._endIndex; $2 this._endIndex =',
  ],
  [/function getValue\(ptr, .*\{/, '$& if (type === "i32") return LE_HEAP_LOAD_I32((ptr >> 2) * 4);'],
  [/function setValue\(ptr, .*\{/, '$& if (type === "i32") return LE_HEAP_STORE_I32((ptr >> 2) * 4, value);'],
  // Code that is loaded from a cache cannot use import().
  [/await import\(/g, 'process.getBuiltinModule('],
];

/** An esbuild plugin. */
export const fasterTreeSitter = {
  name: 'faster-tree-sitter',
  setup({ onLoad }) {
    onLoad({ filter: /tree-sitter-wasm\/wasm\/tree-sitter\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8');
      for (const [line, faster] of FASTER_LINES) {
        if (contents.search(line) < 0) throw new Error(`${path} no longer has ${line}. Update FASTER_LINES.`);
        contents = contents.replace(line, faster);
      }
      return { contents };
    });
  },
};
