import type { Check, Folder } from './folder.ts';
import { WATCHES_OR_FIXES } from './node.ts';

const MAKE_TARGETS = {
  test: 'Tests pass',
  tests: 'Tests pass',
  check: 'Checks pass',
  verify: 'Checks pass',
  ci: 'CI passes',
  typecheck: 'Types check',
  lint: 'Lint passes',
  build: 'The build succeeds',
};
const LOCAL_CI = 'ci/local-ci.sh';

export function goChecks(folder: Folder): Check[] {
  if (!folder.has('go.mod')) return [];
  return [
    { kind: 'test', description: 'Tests pass', command: 'go test ./...' },
    { kind: 'other', description: 'go vet passes', command: 'go vet ./...' },
  ];
}

export function cargoChecks(folder: Folder): Check[] {
  if (!folder.has('Cargo.toml')) return [];
  const scope = /^\s*\[workspace[\].]/m.test(folder.text('Cargo.toml')) ? ' --workspace' : '';
  return [
    { kind: 'test', description: 'Tests pass', command: `cargo test${scope}` },
    { kind: 'other', description: 'Lint passes', command: `cargo clippy${scope} -- -D warnings` },
  ];
}

export function makeChecks(folder: Folder): Check[] {
  const name = ['GNUmakefile', 'makefile', 'Makefile'].find((candidate) => folder.names.includes(candidate));
  if (!name) return [];
  const rules = folder.text(name).split(/^(?=[^\s#])/m);
  const ruleFor = (target: string) =>
    rules.find((rule) => /^([\w ./-]+)::?(?![:=])/.exec(rule)?.[1]?.split(' ').includes(target));
  const targets = Object.entries(MAKE_TARGETS).filter(([target]) => {
    const rule = ruleFor(target);
    return rule !== undefined && !WATCHES_OR_FIXES.test(rule.replace(/#.*/g, ''));
  });
  return targets.map(([target, description], index) => ({
    kind: index === 0 && /^(?:tests?|check)$/.test(target) ? 'test' : 'other',
    description,
    command: `make ${target}`,
  }));
}

export function localCiChecks(folder: Folder): Check[] {
  if (!folder.has(LOCAL_CI)) return [];
  const command = folder.isExecutable(LOCAL_CI) ? `./${LOCAL_CI}` : `bash ${LOCAL_CI}`;
  return [{ kind: 'test', description: 'Local CI passes', command }];
}
