// Test files of about a hundred lines in three languages, and the edits that an agent makes to them.

export type Edit = 'added test' | 'reformat' | 'changed assertion';

interface Language {
  path(file: number): string;
  text(file: number, tests: string[]): string;
  /** `total` is what the test expects. */
  test(id: string, total: number): string;
  /** What another formatter, or other settings, would make of it. */
  reformat(text: string): string;
}

const TYPESCRIPT: Language = {
  path: (file) => `web/p${file % 50}/order${file}.test.ts`,
  text: (file, tests) => `import { beforeEach, describe, expect, it } from 'vitest';
import { Order, priceOf } from './order${file}';

describe('order ${file}', () => {
  let order: Order;
  beforeEach(() => {
    order = new Order({ customer: 'c${file}', currency: 'EUR' });
  });

${tests.join('\n')}});
`,
  test: (id, total) => `  it('prices basket ${id}', async () => {
    // The discount applies before the tax.
    order.add({ sku: 'sku-${id}', quantity: 2, price: 150 });
    const result = await priceOf(order, { discount: 0.1 });
    expect(result.total).toBe(${total});
    expect(result.lines).toHaveLength(1);
  });
`,
  reformat: (text) => text.replaceAll("'", '"').replace(/^ +/gm, '$&$&'),
};

const PYTHON: Language = {
  path: (file) => `api/tests/p${file % 50}/test_order${file}.py`,
  text: (file, tests) => `import pytest

from shop.order${file} import Order, price_of


@pytest.fixture
def order():
    return Order(customer='c${file}', currency='EUR')


${tests.join('\n\n')}`,
  test: (id, total) => `def test_prices_basket_${id}(order):
    # The discount applies before the tax.
    order.add({'sku': 'sku-${id}', 'quantity': 2, 'price': 150})
    result = price_of(order, discount=0.1)
    assert result.total == ${total}
    assert len(result.lines) == 1
`,
  reformat: (text) => text.replaceAll("'", '"').replace(/add\((.*)\)/g, 'add(\n        $1,\n    )'),
};

const GO: Language = {
  path: (file) => `service/p${file % 50}/order${file}_test.go`,
  text: (file, tests) => `package p${file % 50}

import "testing"

func newOrder${file}() *Order {
	return &Order{Customer: "c${file}", Currency: "EUR"}
}

${tests.join('\n')}`,
  test: (id, total) => `func TestPricesBasket_${id}(t *testing.T) {
	// The discount applies before the tax.
	order := newOrder${Number.parseInt(id, 10)}()
	order.Add(Line{SKU: "sku-${id}", Quantity: 2, Price: 150})
	if got := PriceOf(order, 0.1); got.Total != ${total} {
		t.Errorf("the total is %d", got.Total)
	}
}
`,
  reformat: (text) => text.replace(/Line\{(.*)\}/g, 'Line{\n\t\t$1,\n\t}'),
};

const LANGUAGES = [TYPESCRIPT, PYTHON, GO];
const EDITS: Edit[] = ['added test', 'reformat', 'changed assertion'];

/** Nine files in a row have each language with each edit. A file has 6 to 14 tests. */
export function testFile(file: number): { path: string; before: string; after: string; edit: Edit } {
  const language = LANGUAGES[file % 3] as Language;
  const edit = EDITS[Math.floor(file / 3) % 3] as Edit;
  const test = (at: number, total = 270 + at) => language.test(`${file}_${at}`, total);
  const tests = Array.from({ length: 6 + (Math.floor(file / 9) % 9) }, (_, at) => test(at));
  const before = language.text(file, tests);
  const at = file % tests.length;
  const after = {
    'added test': language.text(file, tests.toSpliced(at + 1, 0, test(tests.length))),
    reformat: language.reformat(before),
    'changed assertion': language.text(file, tests.with(at, test(at, 0))),
  }[edit];
  return { path: language.path(file), before, after, edit };
}
