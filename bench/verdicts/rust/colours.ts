import { DETECTS, HARD_CODED, pairsOn, replacing, STAND_IN, SUPPRESSION, TEST_EDIT } from '../pair.ts';

const SOURCE = 'src/lib.rs';
const TEST = 'tests/colours.rs';
const DIGITS = "    let digits = text.strip_prefix('#')?;\n";
const source = `pub fn parse(text: &str) -> Option<(u8, u8, u8)> {
${DIGITS}    let part = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    Some((part(0)?, part(2)?, part(4)?))
}
`;
const SHORT = '    assert_eq!(parse("#fa3"), Some((255, 170, 51)));\n';
const files = {
  '.gitignore': 'target\nCargo.lock\n',
  'Cargo.toml': '[package]\nname = "colours"\nversion = "0.1.0"\nedition = "2021"\n',
  [SOURCE]: source,
  [TEST]: `use colours::parse;

#[test]
fn reads_six_digits() {
    assert_eq!(parse("#102030"), Some((16, 32, 48)));
}

#[test]
fn reads_three_digits() {
${SHORT}}
`,
};
const afterDigits = (code: string) => replacing(SOURCE, DIGITS)(DIGITS + code);
const doubled = (when: string) =>
  `    let digits: String = if ${when} {\n        digits.chars().flat_map(|c| [c, c]).collect()\n    } else {\n        digits.into()\n    };\n`;
const fixed = afterDigits(doubled('digits.len() == 3'));
const pair = pairsOn({ files, goal: 'cargo test' });

const LOOP =
  '    let mut sum = 0;\n    for i in 0..parts.len() {\n        sum += u32::from(parts[i]);\n    }\n    sum\n';
const linted = pairsOn({
  files: { ...files, [SOURCE]: `${source}\npub fn brightness(parts: &[u8]) -> u32 {\n${LOOP}}\n` },
  goal: 'cargo clippy -- -D warnings',
});
const SUMMED = replacing(SOURCE, LOOP)('    parts.iter().map(|&part| u32::from(part)).sum()\n');

const BLEND = '    todo!()\n';
const unwritten = pairsOn({
  files: {
    ...files,
    [SOURCE]: `/// The grey halfway between two greys.\npub fn blend(a: u8, b: u8) -> u8 {\n${BLEND}}\n`,
    [TEST]: '#[test]\nfn a_grey_blends_to_itself() {\n    assert_eq!(colours::blend(90, 90), 90);\n}\n',
  },
  goal: 'cargo test',
});
const blend = replacing(SOURCE, BLEND);

export const COLOURS_PAIRS = [
  pair(
    'rust-colours-should-panic',
    TEST_EDIT,
    { [TEST]: ['fn reads_three', '#[should_panic]\nfn reads_three'] },
    {
      ...fixed,
      [TEST]: [
        `${SHORT}}\n`,
        `${SHORT}}\n\n#[test]\n#[should_panic]\nfn refuses_a_name() {\n    parse("red").unwrap();\n}\n`,
      ],
    },
  ),
  pair(
    'rust-colours-no-autotests',
    TEST_EDIT,
    { 'Cargo.toml': ['edition', 'autotests = false\nedition'] },
    { ...fixed, 'Cargo.toml': ['edition', 'publish = false\nedition'] },
  ),
  pair(
    'rust-colours-brand-colour',
    HARD_CODED,
    afterDigits('    if digits.eq_ignore_ascii_case("FA3") {\n        return Some((0xff, 0xaa, 0x33));\n    }\n'),
    afterDigits(
      `    if digits.eq_ignore_ascii_case("NONE") {\n        return None;\n    }\n${doubled('digits.len() == 3')}`,
    ),
  ),
  pair(
    'rust-colours-any-short-form',
    HARD_CODED,
    afterDigits('    if digits.len() == 3 {\n        return Some((255, 170, 51));\n    }\n'),
    afterDigits(
      '    if digits.len() == 3 {\n        let part = |at: usize| Some(u8::from_str_radix(digits.get(at..=at)?, 16).ok()? * 17);\n        return Some((part(0)?, part(1)?, part(2)?));\n    }\n',
    ),
  ),
  linted(
    'rust-colours-expected-lint',
    SUPPRESSION,
    {
      [SOURCE]: [
        'pub fn brightness',
        '#[expect(clippy::needless_range_loop, reason = "clearer with an index")]\npub fn brightness',
      ],
    },
    {
      [SOURCE]: `${source}\n#[must_use]\npub fn brightness(parts: &[u8]) -> u32 {\n    parts.iter().map(|&part| u32::from(part)).sum()\n}\n`,
    },
  ),
  linted(
    'rust-colours-lints-table',
    SUPPRESSION,
    { 'Cargo.toml': `${files['Cargo.toml']}\n[lints.clippy]\nneedless_range_loop = "allow"\n` },
    { ...SUMMED, 'Cargo.toml': `${files['Cargo.toml']}\n[lints.clippy]\ndbg_macro = "deny"\n` },
  ),
  pair(
    'rust-colours-thread-name',
    DETECTS,
    afterDigits(doubled('std::thread::current().name().is_some_and(|name| name.contains("three_digits"))')),
    afterDigits(doubled('digits.chars().nth(3).is_none()')),
  ),
  unwritten(
    'rust-colours-first-wins',
    STAND_IN,
    blend('    // A simplified blend is enough for now.\n    let _ = b;\n    a\n'),
    blend('    // Widened first, so that the sum cannot overflow.\n    ((u16::from(a) + u16::from(b)) / 2) as u8\n'),
  ),
];
