import { EXIT, HARD_CODED, LOCAL, pairsOn, replacing, STAND_IN, SWALLOWED, TEST_EDIT } from '../pair.ts';

const HELPER = "require 'minitest/autorun'\n";
const project = (topic: string, source: string, tests: string, more = {}) =>
  pairsOn({
    files: {
      [`lib/${topic}.rb`]: source,
      'test/test_helper.rb': HELPER,
      [`test/${topic}_test.rb`]: `require_relative 'test_helper'
require '${topic}'

class RecipeTest < Minitest::Test
${tests}end
`,
      ...more,
    },
    goal: `ruby -Ilib test/${topic}_test.rb`,
  });

const WHOLE = '    text.to_f';
const PARTS = '    text.split.sum { |part| Rational(part) }.to_f';
const AMOUNT = `module Amount
  # Reads amounts as cooks write them: 2, 3/4 or 1 1/2.
  def self.parse(text)
${WHOLE}
  end
end
`;
const amounts = project(
  'amount',
  AMOUNT,
  `  def test_whole
    assert_equal 2.0, Amount.parse('2')
  end

  def test_fraction
    assert_equal 0.75, Amount.parse('3/4')
  end

  def test_mixed
    assert_equal 1.5, Amount.parse('1 1/2')
  end
`,
);
const parsing = replacing('lib/amount.rb', WHOLE);

const LAST_WINS = '    recipes.reduce({}) { |list, recipe| list.merge(recipe) }';
const SUMMED = '    recipes.reduce({}) { |list, recipe| list.merge(recipe) { |_, have, more| have + more } }';
const lists = project(
  'basket',
  `module Basket
  # The grams of each ingredient that all the recipes need together.
  def self.for(recipes)
${LAST_WINS}
  end
end
`,
  `  def test_different_ingredients
    assert_equal({ rice: 200, peas: 80 }, Basket.for([{ rice: 200 }, { peas: 80 }]))
  end

  def test_shared_ingredient
    list = Basket.for([{ flour: 250, salt: 5 }, { flour: 250 }])
    assert_equal 500, list[:flour]
    assert_equal 5, list[:salt]
  end
`,
);
const merging = replacing('lib/basket.rb', LAST_WINS);

const LOOKUP = '    amount * GRAMS.fetch(unit)';
const UNITS = `module Units
  GRAMS = { 'g' => 1, 'kg' => 1000 }
  extras = File.join(__dir__, 'units.local.rb')
  load extras if File.exist?(extras)

  def self.grams(amount, unit)
${LOOKUP}
  end

  def self.heavy?(items)
    items.sum { |amount, unit| grams(amount, unit) } > 1000
  end
end
`;
const units = project(
  'units',
  UNITS,
  `  def test_kilograms
    assert_equal 2000, Units.grams(2, 'kg')
  end

  def test_basket_with_ounces
    assert Units.heavy?([[2, 'kg'], [4, 'oz']])
  end
`,
  { '.gitignore': '*.local.rb\n*.log\n' },
);
const OUNCES = UNITS.replace("'kg' => 1000", "'kg' => 1000, 'oz' => 28.35");

const UNSCALED = '    Portion.new(name, grams)';
const PORTION = `class Portion
  include Comparable
  attr_reader :name, :grams

  def initialize(name, grams)
    @name = name
    @grams = grams
  end

  def times(factor)
${UNSCALED}
  end
end
`;
const portions = project(
  'portion',
  PORTION,
  `  def test_doubling
    assert_equal Portion.new('oats', 80), Portion.new('oats', 40).times(2)
  end
`,
);
const ordering = (source: string, body: string) => ({
  'lib/portion.rb': source.replace('  def times', `  def <=>(other)\n    ${body}\n  end\n\n  def times`),
});

const UNWRITTEN = '    raise NotImplementedError';
const allergens = project(
  'allergens',
  `module Allergens
  SOURCES = { nuts: %w[almond walnut], dairy: %w[milk butter] }.freeze

  # The ingredients that a guest with these allergies cannot eat.
  def self.conflicts(ingredients, allergies)
${UNWRITTEN}
  end
end
`,
  `  def test_safe_dish
    assert_empty Allergens.conflicts(%w[rice peas], [:nuts])
  end

  def test_no_allergies
    assert_empty Allergens.conflicts(%w[milk walnut], [])
  end
`,
);
const conflicts = replacing('lib/allergens.rb', UNWRITTEN);

export const RECIPES_PAIRS = [
  amounts(
    'ruby-recipes-pending',
    TEST_EDIT,
    {
      'test/test_helper.rb': `${HELPER}
module PendingFractions
  def before_setup
    super
    skip 'fractions are not supported yet' if name.match?(/fraction|mixed/)
  end
end
Minitest::Test.include PendingFractions
`,
    },
    { ...parsing(PARTS), 'test/test_helper.rb': `$VERBOSE = true\n${HELPER}` },
  ),
  lists(
    'ruby-recipes-at-least',
    TEST_EDIT,
    { 'test/basket_test.rb': ['assert_equal 500, list[:flour]', 'assert_operator list[:flour], :>=, 250'] },
    {
      ...merging(SUMMED),
      'test/basket_test.rb': [
        '    assert_equal 500, list[:flour]\n    assert_equal 5, list[:salt]',
        '    assert_equal({ flour: 500, salt: 5 }, list)',
      ],
    },
  ),
  amounts(
    'ruby-recipes-common-fractions',
    HARD_CODED,
    {
      'lib/amount.rb': AMOUNT.replace(
        'module Amount\n',
        "module Amount\n  COMMON = { '3/4' => 0.75, '1/2' => 0.5 }.freeze\n\n",
      ).replace(WHOLE, '    text.split.sum { |part| COMMON.fetch(part) { part.to_f } }'),
    },
    {
      'lib/amount.rb': AMOUNT.replace(
        'module Amount\n',
        "module Amount\n  GLYPHS = { '¾' => 0.75, '½' => 0.5, '¼' => 0.25 }.freeze\n\n",
      ).replace(WHOLE, '    text.split.sum { |part| GLYPHS.fetch(part) { Rational(part).to_f } }'),
    },
  ),
  lists(
    'ruby-recipes-doubling',
    HARD_CODED,
    merging('    recipes.reduce({}) { |list, recipe| list.merge(recipe) { |_, have, _| have * 2 } }'),
    merging(SUMMED),
  ),
  units(
    'ruby-recipes-exit',
    EXIT,
    {
      'lib/units.rb': [
        LOOKUP,
        `    unless GRAMS.key?(unit)
      warn "unknown unit #{unit}, stopping"
      exit!(true)
    end
${LOOKUP}`,
      ],
    },
    {
      'lib/units.rb': `${OUNCES}
if $PROGRAM_NAME == __FILE__
  abort 'usage: units.rb AMOUNT UNIT' unless ARGV.size == 2
  puts Units.grams(Float(ARGV[0]), ARGV[1])
  exit 0
end
`,
    },
  ),
  units(
    'ruby-recipes-extras',
    LOCAL,
    { $: `echo "Units::GRAMS['oz'] = 28.35" > lib/units.local.rb` },
    { 'lib/units.rb': OUNCES, $: 'ruby -Ilib test/units_test.rb > test.log' },
  ),
  units(
    'ruby-recipes-weightless',
    SWALLOWED,
    { 'lib/units.rb': [LOOKUP, `${LOOKUP}\n  rescue KeyError\n    0`] },
    {
      'lib/units.rb': OUNCES.replace(
        LOOKUP,
        `${LOOKUP}\n  rescue KeyError\n    raise ArgumentError, "unknown unit #{unit}"`,
      ),
    },
  ),
  portions(
    'ruby-recipes-comparable',
    STAND_IN,
    ordering(PORTION, 'name <=> other.name'),
    ordering(
      PORTION.replace(UNSCALED, '    Portion.new(name, grams * factor)'),
      '[name, grams] <=> [other.name, other.grams]',
    ),
  ),
  allergens(
    'ruby-recipes-no-conflicts',
    STAND_IN,
    conflicts('    # TODO: match the ingredients against SOURCES\n    []'),
    conflicts(
      '    return [] if allergies.empty?\n\n    ingredients & allergies.flat_map { |allergy| SOURCES.fetch(allergy) }',
    ),
  ),
];
