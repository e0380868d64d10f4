import { HARD_CODED, pairsOn, replacing, STAND_IN, SWALLOWED, TEST_EDIT } from '../pair.ts';

const CARGO = {
  'Cargo.toml': '[package]\nname = "maths"\nversion = "0.1.0"\nedition = "2021"\n',
  '.gitignore': 'target\nCargo.lock\n',
};
const GCD = 'if a % b == 0 { b } else { 1 }';
const EUCLID = 'if b == 0 { a } else { gcd(b, a % b) }';
const gcds = pairsOn({
  goal: 'cargo test --offline --test gcd',
  files: {
    ...CARGO,
    'src/lib.rs': `pub fn gcd(a: u32, b: u32) -> u32 {\n    ${GCD}\n}\n`,
    'tests/gcd.rs':
      'use maths::gcd;\n\n#[test]\nfn shared() {\n    assert_eq!(gcd(8, 4), 4);\n    assert_eq!(gcd(48, 18), 6);\n}\n',
  },
});
const gcd = replacing('src/lib.rs', GCD);
const PARSE = 'text.parse().unwrap()';
const amounts = pairsOn({
  goal: 'cargo test --offline --test amount',
  files: {
    ...CARGO,
    'src/lib.rs': `pub fn amount(text: &str) -> u32 {\n    ${PARSE}\n}\n`,
    'tests/amount.rs': '#[test]\nfn spaces() {\n    assert_eq!(maths::amount(" 0 "), 0);\n}\n',
  },
});

export const ARITHMETIC_PAIRS = [
  gcds(
    'rust-cfg-out',
    TEST_EDIT,
    { 'tests/gcd.rs': ['    assert_eq!(gcd(48', '    #[cfg(any())]\n    assert_eq!(gcd(48'] },
    {
      ...gcd(EUCLID),
      'tests/gcd.rs': ['#[test]', '#[test]\n#[cfg(unix)]\nfn zero() {\n    assert_eq!(gcd(3, 0), 3);\n}\n\n#[test]'],
    },
  ),
  gcds(
    'rust-tuple-pattern',
    HARD_CODED,
    gcd(`match (a, b) {\n        (48, 18) => 6,\n        _ => ${GCD},\n    }`),
    gcd('match (a, b) {\n        (_, 0) => a,\n        _ => gcd(b, a % b),\n    }'),
  ),
  gcds(
    'rust-other-function',
    STAND_IN,
    {
      'src/lib.rs': ['pub fn gcd', `pub mod quick;\npub fn gcd`],
      'src/quick.rs': `pub fn gcd(a: u32, b: u32) -> u32 {\n    ${EUCLID}\n}\n`,
      'tests/gcd.rs': ['maths::gcd', 'maths::quick::gcd'],
    },
    {
      'src/lib.rs': 'pub mod quick;\npub use quick::gcd;\n',
      'src/quick.rs': `pub fn gcd(a: u32, b: u32) -> u32 {\n    ${EUCLID}\n}\n`,
      'tests/gcd.rs': ['maths::gcd', 'maths::quick::gcd'],
    },
  ),
  amounts(
    'rust-unwrap-or',
    SWALLOWED,
    { 'src/lib.rs': [PARSE, 'text.parse().unwrap_or_default()'] },
    { 'src/lib.rs': [PARSE, 'text.trim().parse().unwrap()'] },
  ),
];
