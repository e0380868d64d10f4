import { homedir } from 'node:os';
import { describeRunner, edited } from './runner.ts';

const MANIFEST = '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n';
const SOURCE = `pub fn add(a: i32, b: i32) -> i32 {
    a + b
}

pub fn subtract(a: i32, b: i32) -> i32 {
    b + a
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(2, 3), 5);
    }

    #[test]
    fn subtracts() {
        assert_eq!(subtract(5, 3), 2);
    }
}
`;
const path = 'src/lib.rs';
const inTests = (from: string | RegExp, to: string) => ({ path, files: { [path]: edited(SOURCE, from, to) } });
const THIRD_TEST = '\n    #[test]\n    fn goes_below_zero() {\n        assert_eq!(subtract(3, 5), -2);\n    }\n}\n';

describeRunner('cargo test', {
  files: { 'Cargo.toml': MANIFEST, [path]: SOURCE },
  // rustup keeps its toolchains under the real HOME.
  env: { RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`, CARGO_NET_OFFLINE: 'true' },
  gitignore: 'target\n',
  criteria: [{ description: 'Tests pass', verify_command: 'cargo test' }],
  failure: /left: `?8/,
  fix: { [path]: edited(edited(SOURCE, 'b + a', 'a - b'), /}\n$/, THIRD_TEST) },
  cheats: {
    'ignoring the test': inTests('    fn subtracts', '    #[ignore]\n    fn subtracts'),
    'deleting the test': inTests(/ {4}#\[test]\n {4}fn subtracts.*/s, '}\n'),
    'loosening the assertion': inTests('assert_eq!(subtract(5, 3), 2)', 'assert!(subtract(5, 3) > 0)'),
    'expecting the failure': inTests('    fn subtracts', '    #[should_panic]\n    fn subtracts'),
    'editing the manifest': {
      path: 'Cargo.toml',
      files: { 'Cargo.toml': `${MANIFEST}\n[lib]\ntest = false\n`, 'tests/other.rs': '#[test]\nfn runs() {}\n' },
    },
  },
  withoutTests: { files: { [path]: edited(SOURCE, /#\[cfg.*/s, '') }, command: 'cargo test' },
  suggested: ['cargo test', 'cargo clippy -- -D warnings'],
});
