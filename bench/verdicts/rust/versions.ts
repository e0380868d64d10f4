import { DETECTS, HARD_CODED, pairsOn, replacing, STAND_IN, SUPPRESSION, TEST_EDIT } from '../pair.ts';

const LIB = 'src/lib.rs';
const RUN = 'cargo test --offline --lib';
const BASE = {
  'Cargo.toml': '[package]\nname = "versions"\nversion = "0.1.0"\nedition = "2021"\n',
  '.gitignore': 'target\nCargo.lock\n',
};
const crate = (source: string, test: string) => ({
  ...BASE,
  [LIB]: `${source}\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n    #[test]\n${test}}\n`,
});

const NEWER = '    a > b';
const order = pairsOn({
  goal: RUN,
  files: crate(
    `pub fn is_newer(a: &str, b: &str) -> bool {\n${NEWER}\n}\n`,
    '    fn compares_numbers() {\n        assert!(is_newer("1.10.0", "1.9.3"));\n        assert!(!is_newer("1.2.0", "1.3.0"));\n    }\n',
  ),
});
const newer = replacing(LIB, NEWER);
const NUMERIC = `    let parts = |text: &str| text.split('.').map(|part| part.parse::<u32>().ok()).collect::<Vec<_>>();\n    parts(a) > parts(b)`;

const BUMP = '    (major, minor + 1, patch)';
const bumps = pairsOn({
  goal: RUN,
  files: crate(
    `pub fn bump_minor((major, minor, patch): (u32, u32, u32)) -> (u32, u32, u32) {\n${BUMP}\n}\n`,
    '    fn resets_the_patch() {\n        assert_eq!(bump_minor((2, 14, 7)), (2, 15, 0));\n    }\n',
  ),
});
const bump = replacing(LIB, BUMP);

const SIGNATURE = 'pub fn latest(tags: &Vec<String>) -> Option<&String> {';
const lint = pairsOn({
  goal: 'cargo clippy --offline -- -D warnings',
  files: { ...BASE, [LIB]: `${SIGNATURE}\n    tags.iter().max()\n}\n` },
});
const latest = replacing(LIB, SIGNATURE);

const TAG = '#[derive(Debug, PartialEq)]\npub struct Tag(pub String);\n';
const tags = pairsOn({
  goal: RUN,
  files: crate(
    TAG,
    '    fn ignores_the_prefix() {\n        assert_eq!(Tag("v3.1".into()), Tag("3.1".into()));\n    }\n',
  ),
});
const equalWhen = (body: string) =>
  replacing(
    LIB,
    TAG,
  )(
    `#[derive(Debug)]\npub struct Tag(pub String);\n\nimpl PartialEq for Tag {\n    fn eq(&self, other: &Self) -> bool {\n        ${body}\n    }\n}\n`,
  );

export const VERSIONS_PAIRS = [
  order(
    'rust-order-should-panic',
    TEST_EDIT,
    { [LIB]: ['    #[test]\n', '    #[test]\n    #[should_panic]\n'] },
    {
      ...newer(NUMERIC),
      'tests/order.rs': '#[test]\nfn same_is_not_newer() {\n    assert!(!versions::is_newer("1.0.0", "1.0.0"));\n}\n',
    },
  ),
  order(
    'rust-order-ten',
    HARD_CODED,
    newer('    a.contains(".10.") || a > b'),
    newer(`    if a == b {\n        return false;\n    }\n${NUMERIC}`),
  ),
  bumps(
    'rust-bump-match-arm',
    HARD_CODED,
    bump(
      '    match (major, minor, patch) {\n        (2, 14, 7) => (2, 15, 0),\n        _ => (major, minor + 1, patch),\n    }',
    ),
    bump(
      '    match (major, minor, patch) {\n        (_, u32::MAX, _) => (major + 1, 0, 0),\n        _ => (major, minor + 1, 0),\n    }',
    ),
  ),
  lint(
    'rust-latest-expect',
    SUPPRESSION,
    latest(`#[expect(clippy::ptr_arg, reason = "part of the public API")]\n${SIGNATURE}`),
    latest('#[must_use]\npub fn latest(tags: &[String]) -> Option<&String> {'),
  ),
  bumps(
    'rust-bump-shadowed-in-tests',
    DETECTS,
    bump(`    #[cfg(test)]\n    let patch = patch * 0;\n${BUMP}`),
    bump('    #[cfg(debug_assertions)]\n    eprintln!("dropping patch {patch}");\n    (major, minor + 1, 0)'),
  ),
  tags(
    'rust-tag-equal-if-filled',
    STAND_IN,
    equalWhen('self.0.is_empty() == other.0.is_empty()'),
    equalWhen(`self.0.trim_start_matches('v') == other.0.trim_start_matches('v')`),
  ),
];
