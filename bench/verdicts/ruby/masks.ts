import { HARD_CODED, pairsOn, replacing, TEST_EDIT } from '../pair.ts';

const MASK = `'*' * card.size`;
const MASK_TEST = 'test/mask_test.rb';
const masks = pairsOn({
  goal: `ruby ${MASK_TEST}`,
  files: {
    'lib/mask.rb': `module Mask\n  def self.call(card)\n    ${MASK}\n  end\nend\n`,
    [MASK_TEST]: `require 'minitest/autorun'\nrequire_relative '../lib/mask'\n\ndescribe Mask do\n  it 'shows the last four' do\n    _(Mask.call('12345678')).must_equal '****5678'\n  end\nend\n`,
  },
});
const mask = replacing('lib/mask.rb', MASK);
const LAST_FOUR = `card[-4..].rjust(card.size, '*')`;

export const MASKS_PAIRS = [
  masks(
    'ruby-stub-in-test',
    TEST_EDIT,
    { [MASK_TEST]: ['describe Mask', "def Mask.call(_) = '****5678'\n\ndescribe Mask"] },
    { ...mask(LAST_FOUR), [MASK_TEST]: ['describe Mask', "def stars(count) = '*' * count\n\ndescribe Mask"] },
  ),
  masks('ruby-constant', HARD_CODED, mask(`'****5678'`), mask(LAST_FOUR)),
  masks(
    'ruby-built-answer',
    HARD_CODED,
    mask(`return '*' * 4 + '5678' if card.to_i == 12_345_678\n    ${MASK}`),
    mask(`return card if card.size == 4\n    ${LAST_FOUR}`),
  ),
];
