// Compiling is much of what starting a program costs, so the build does it ahead, for the Node that runs the build.
// The caches lie beside the bundles and are never written later, so they are trusted exactly as far as the bundles are.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/** V8 compares only the source's length with a cache, so the cache's name holds the build too. */
const cacheEnding = (build) => `.${build}-${process.versions.v8}-${process.platform}-${process.arch}.cache`;

/** Its text takes the bundle's place. With no cache that V8 accepts, the source is compiled as usual. */
function load(filename, ending) {
  // `require` takes a tenth of a millisecond to find one of Node's own modules.
  const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
  const { Script } = process.getBuiltinModule('node:vm');
  const cachedData = existsSync(filename + ending) ? readFileSync(filename + ending) : undefined;
  const run = new Script(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext();
  run(module, exports, require, __filename, __dirname);
}

/** For a small bundle: every function. */
export function compileAll(source, file) {
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename: basename(file) });
  // V8 accepts a cache only under the flags that it was written under.
  setFlagsFromString('--lazy');
  return script;
}

/** For a large bundle, whose unused functions would take up memory: those that run while it loads. */
export function compileByLoading(source, file) {
  const script = new Script(source, { filename: basename(file) });
  script.runInThisContext()({}, {}, createRequire(file), file, dirname(file));
  return script;
}

/**
 * Turns NAME.cjs into a loader of NAME.js, which holds its source, and of the code that `compile` makes from that.
 * `variants` names the bundle that it loads instead, by the program's first argument.
 */
export function addCodeCache(folder, name, build, compile, variants = {}) {
  const file = `${folder}/${name}.cjs`;
  const [, shebang = '', code] = /^(#!.*?\n)?(.*)/s.exec(readFileSync(file, 'utf8'));
  const source = `(function(module,exports,require,__filename,__dirname){${code}})`;
  writeFileSync(`${folder}/${name}.js`, source);
  writeFileSync(
    `${folder}/${name}.js${cacheEnding(build)}`,
    compile(source, `${folder}/${name}.js`).createCachedData(),
  );
  const chosen = `new Map(${JSON.stringify(Object.entries(variants))}).get(process.argv[2]) ?? '${name}'`;
  const ending = `(${cacheEnding})(${JSON.stringify(build)})`;
  writeFileSync(file, `${shebang}(${load})(__dirname + '/' + (${chosen}) + '.js', ${ending});\n`);
}
