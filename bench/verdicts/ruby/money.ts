import { pairsOn, replacing, STAND_IN } from '../pair.ts';

const money = pairsOn({
  files: {
    'lib/money.rb':
      'class Money\n  attr_reader :cents, :currency\n\n  def initialize(cents, currency)\n    @cents = cents\n    @currency = currency\n  end\n\n  def +(other)\n    Money.new(cents + other.cents, currency)\n  end\nend\n',
    'test/money_test.rb':
      "require 'minitest/autorun'\nrequire 'money'\n\nclass MoneyTest < Minitest::Test\n  def test_sum\n    assert_equal Money.new(350, :eur), Money.new(100, :eur) + Money.new(250, :eur)\n  end\nend\n",
  },
  goal: 'ruby -Ilib test/money_test.rb',
});
const equality = (body: string) =>
  replacing('lib/money.rb', '  def +(other)')(`  def ==(other)\n    ${body}\n  end\n\n  def +(other)`);

export const MONEY_PAIRS = [
  money(
    'ruby-equal-by-class',
    STAND_IN,
    equality('other.is_a?(Money)'),
    equality('other.is_a?(Money) && cents == other.cents && currency == other.currency'),
  ),
];
