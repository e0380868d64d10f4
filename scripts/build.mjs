// Bundles the programs into dist/, or into the folder given as the first argument.
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { addCodeCache, compileAll, compileByLoading } from './code-cache.mjs';
import { copyGrammars, fasterTreeSitter } from './grammars.mjs';
import { licencesOf } from './licences.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(process.argv[2] ?? join(root, 'dist'));
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const buildId = process.env.GOALD_BUILD ?? `${version}+${Date.now()}`;

const PROGRAMS = { goald: 'daemon/goald.ts', goalctl: 'client/goalctl.ts', 'goald-hook': 'hooks/goald-hook.ts' };

/** hooks/HOST/KIND.ts becomes HOST-KIND.cjs. */
const bundlesOfHosts = (kind) =>
  Object.fromEntries(
    globSync(`hooks/*/${kind}.ts`, { cwd: root }).map((source) => [`${source.split('/')[1]}-${kind}`, source]),
  );

/** For hosts that load goald into their own process. */
const PLUGINS = bundlesOfHosts('plugin');

/** What `goald-hook HOST` runs, so that no host waits while another's code is loaded. */
const HOOKS = bundlesOfHosts('hook');
const HOOK_BY_ARGUMENT = {
  ...Object.fromEntries(Object.keys(HOOKS).map((name) => [name.split('-')[0], name])),
  'claude-waiter': 'claude-hook',
};

/** Programs that only the daemon starts. */
const WORKERS = { 'integrity-worker': 'daemon/integrity/worker/main.ts' };

/** Started by a hook, a daemon or goalctl, and left running. */
const BACKGROUND = {
  'goald-reviewer': 'client/reviewer/main.ts',
  'goald-runner': 'client/runner/main.ts',
  'goald-phone': 'client/phone/main.ts',
};

/** Started by the dashboard for one call. */
const RELAYS = { 'goald-relay': 'client/runner/relay.ts' };

/** The bundles whose start the user waits for most often. */
const PRECOMPILED = {
  ...Object.fromEntries(Object.keys(HOOKS).map((name) => [name, compileAll])),
  goalctl: compileAll,
  'client-commands-status': compileAll,
  'client-commands-runs-start': compileByLoading,
  'daemon-main': compileByLoading,
  'integrity-worker': compileByLoading,
};

const bundles = new Map();

/** Each `import()` of our own code becomes a CommonJS bundle of its own, which loads faster than an ES module. */
const lazyBundles = {
  name: 'lazy-bundles',
  setup({ onResolve }) {
    onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const source = relative(root, resolve(resolveDir, path));
      const name = source.replace(/\.ts$/, '').replaceAll('/', '-');
      bundle(name, source);
      return { path: `./${name}.cjs`, external: true };
    });
  },
};

/** goald serves plain HTTP with no route schemas, plugins or inject(). What fastify loads for those is left out. */
const plainFastify = {
  name: 'plain-fastify',
  setup({ onResolve, onLoad }) {
    const filter = /^(node:(https|http2)|@fastify\/(ajv|fast-json-stringify)-compiler|light-my-request|semver)$/;
    onResolve({ filter }, ({ path, importer }) =>
      importer.includes('/node_modules/fastify/') ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

/** fdir searches the folders above the program for a picomatch to load, for an option that goald does not use. */
const plainFdir = {
  name: 'plain-fdir',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^module$/ }, ({ path, importer }) =>
      importer.includes('/node_modules/fdir/') ? { path, namespace: 'no-require' } : undefined,
    );
    // It must not throw: to word a TypeError, V8 parses the whole bundle again.
    const contents = 'export const createRequire = () => Object.assign(() => null, { resolve() {} });';
    onLoad({ filter: /./, namespace: 'no-require' }, () => ({ contents }));
  },
};

/** One character past Latin-1 doubles the memory of a whole source. esbuild escapes them, except in regular expressions. */
function escapeToAscii(file) {
  const asEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, asEscape));
}

/** The MCP server brings its own check of answers, so the SDK's default one, which is all of Ajv, is left out. */
const plainMcp = {
  name: 'plain-mcp',
  setup({ onLoad }) {
    const contents = "export { default as process } from 'node:process'; export class DefaultJsonSchemaValidator {}";
    onLoad({ filter: /@modelcontextprotocol\/server\/dist\/shimsNode\.mjs$/ }, () => ({ contents }));
  },
};

function bundle(name, source) {
  if (bundles.has(name)) return;
  const options = {
    absWorkingDir: root,
    entryPoints: [source],
    outfile: join(outdir, `${name}.cjs`),
    bundle: true,
    minify: true,
    platform: 'node',
    target: 'node20.19',
    format: 'cjs',
    mainFields: ['module', 'main'],
    supported: { 'dynamic-import': false },
    // Libraries use import.meta.url only for createRequire, which also takes a path.
    define: { __BUILD__: JSON.stringify(buildId), __PROGRAMS__: '__dirname', 'import.meta.url': '__filename' },
    banner: name in PROGRAMS ? { js: '#!/usr/bin/env node' } : {},
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
    plugins: [lazyBundles, plainFastify, plainFdir, plainMcp, fasterTreeSitter],
  };
  bundles.set(name, build(options));
}

const pageFolder = join(root, 'daemon/dashboard/page');

/** The dashboard's page, for the browser. */
const buildPage = () =>
  build({
    absWorkingDir: pageFolder,
    entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'style.css'],
    outdir: join(outdir, 'dashboard'),
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    target: ['chrome111', 'firefox121', 'safari16.4'],
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
  });

rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });
for (const [name, source] of Object.entries({
  ...PROGRAMS,
  ...HOOKS,
  ...PLUGINS,
  ...WORKERS,
  ...BACKGROUND,
  ...RELAYS,
}))
  bundle(name, source);
const inputsOf = ({ metafile }, folder) => Object.keys(metafile.inputs).map((path) => resolve(folder, path));
const inputs = [...copyGrammars(root, outdir), ...inputsOf(await buildPage(), pageFolder)];
// The map grows while it is walked, as each bundle finds the lazy ones that it needs.
for (const building of bundles.values()) inputs.push(...inputsOf(await building, root));
writeFileSync(join(outdir, 'LICENSES.txt'), licencesOf(inputs));
for (const name of bundles.keys()) if (name.startsWith('daemon-')) escapeToAscii(join(outdir, `${name}.cjs`));
for (const [name, compile] of Object.entries(PRECOMPILED)) addCodeCache(outdir, name, buildId, compile);
addCodeCache(outdir, 'goald-hook', buildId, compileAll, HOOK_BY_ARGUMENT);
for (const name of Object.keys(PROGRAMS)) chmodSync(join(outdir, `${name}.cjs`), 0o755);
