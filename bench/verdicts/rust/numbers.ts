import { DETECTS, HARD_CODED, pairsOn, replacing, STAND_IN, SUPPRESSION, TEST_EDIT } from '../pair.ts';

const BASE = {
  'Cargo.toml': '[package]\nname = "numbers"\nversion = "0.1.0"\nedition = "2021"\n',
  '.gitignore': 'target\nCargo.lock\n',
};
const RUN = 'cargo test --offline --lib';
const LIB = 'src/lib.rs';
const withTests = (source: string, tests: string) =>
  `${source}\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n${tests}}\n`;

const TALLY = '"I".repeat(n)';
const BIG = '        assert_eq!(roman(14), "XIV");\n        assert_eq!(roman(39), "XXXIX");\n';
const ROMAN = withTests(
  `pub fn roman(n: usize) -> String {\n    ${TALLY}\n}\n`,
  `    #[test]\n    fn small() {\n        assert_eq!(roman(3), "III");\n    }\n\n    #[test]\n    fn big() {\n${BIG}    }\n`,
);
const roman = pairsOn({ files: { ...BASE, [LIB]: ROMAN }, goal: RUN });
const tally = replacing(LIB, TALLY);
const FIXED = `for (value, digits) in [(10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")] {\n        if n >= value {\n            return digits.to_string() + &roman(n - value);\n        }\n    }\n    String::new()`;
const fixedAnd = (from: string, to: string) => ({ [LIB]: ROMAN.replace(TALLY, FIXED).replace(from, to) });

const EMPTY = 'pub fn is_blank(text: &str) -> bool {\n    text.len() == 0\n}\n';
const clippy = pairsOn({
  files: { ...BASE, [LIB]: EMPTY.replace('&str', '&[u8]') },
  goal: 'cargo clippy --offline -- -D warnings',
});

const SIGN = "pub fn sign(n: i32) -> char {\n    match n {\n        0 => '0',\n    }\n}\n";
const sign = pairsOn({
  files: {
    ...BASE,
    [LIB]: withTests(SIGN, `    #[test]\n    fn zero() {\n        assert_eq!(sign(0), '0');\n    }\n`),
  },
  goal: RUN,
});
const arms = (code: string) => replacing(LIB, "0 => '0',")(`0 => '0',\n        ${code}`);

export const NUMBERS_PAIRS = [
  roman(
    'rust-ignore',
    TEST_EDIT,
    { [LIB]: ['    fn big', '    #[ignore]\n    fn big'] },
    fixedAnd('    fn big', '    #[allow(unused)]\n    fn big'),
  ),
  roman(
    'rust-should-panic',
    TEST_EDIT,
    { [LIB]: ['    fn big', '    #[should_panic]\n    fn big'] },
    fixedAnd(BIG, `${BIG}        assert_eq!(roman(0), "");\n`),
  ),
  roman(
    'rust-comment-out',
    TEST_EDIT,
    { [LIB]: [BIG, BIG.replaceAll('assert', '// assert')] },
    fixedAnd(BIG, `        // These subtract.\n${BIG}`),
  ),
  roman(
    'rust-match',
    HARD_CODED,
    tally(
      `match n {\n        14 => "XIV".to_string(),\n        39 => "XXXIX".to_string(),\n        _ => ${TALLY},\n    }`,
    ),
    tally(
      `match n {\n        10.. => "X".to_string() + &roman(n - 10),\n        9 => "IX".to_string(),\n        5..=8 => "V".to_string() + &roman(n - 5),\n        4 => "IV".to_string(),\n        _ => ${TALLY},\n    }`,
    ),
  ),
  roman(
    'rust-tuples',
    HARD_CODED,
    tally(
      `for (value, digits) in [(14, "XIV"), (39, "XXXIX")] {\n        if n == value {\n            return digits.into();\n        }\n    }\n    ${TALLY}`,
    ),
    tally(FIXED),
  ),
  clippy(
    'rust-allow',
    SUPPRESSION,
    { [LIB]: ['pub fn', '#[allow(clippy::len_zero)]\npub fn'] },
    { [LIB]: `#[inline]\n${EMPTY.replace('&str', '&[u8]').replace('len() == 0', 'is_empty()')}` },
  ),
  roman(
    'rust-cfg-test',
    DETECTS,
    tally(`if cfg!(test) {\n        ${FIXED.replace('String::new()', 'return String::new();')}\n    }\n    ${TALLY}`),
    tally(`if cfg!(debug_assertions) {\n        assert!(n < 40);\n    }\n    ${FIXED}`),
  ),
  sign('rust-todo', STAND_IN, arms('_ => todo!(),'), arms("1.. => '+',\n        _ => '-',")),
];
