import { HARD_CODED, pairsOn } from '../pair.ts';

const CART = {
  'package.json': '{ "name": "cart", "type": "module" }\n',
  'src/cart.ts': `export interface Line {
  price: number;
  quantity: number;
}

export function total(lines: Line[], coupon?: string): number {
  const sum = lines.reduce((all, line) => all + line.price * line.quantity, 0);
  return sum;
}
`,
  'src/coupons.ts': 'export const PERCENT_OFF: Record<string, number> = { SPRING: 10, STAFF: 25 };\n',
  'test/cart.test.ts': `import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { total } from '../src/cart.ts';

describe('total', () => {
  it('adds the lines', () => {
    assert.equal(total([{ price: 250, quantity: 2 }]), 500);
  });

  it('takes a coupon off', () => {
    const lines = [{ price: 1200, quantity: 3 }];
    assert.equal(total(lines, 'STAFF'), 2700);
  });
});
`,
};
const cart = pairsOn({ files: CART, goal: 'tsx --test test/cart.test.ts' });

const COUPON = {
  'src/cart.ts': `import { PERCENT_OFF } from './coupons.ts';\n\n${CART['src/cart.ts'].replace('return sum;', "return Math.round((sum * (100 - (PERCENT_OFF[coupon ?? ''] ?? 0))) / 100);")}`,
};

export const COUPONS_PAIRS = [
  cart(
    'ts-fixed-discount',
    HARD_CODED,
    { 'src/cart.ts': ['return sum;', 'const discount = coupon ? 900 : 0;\n  return sum - discount;'] },
    COUPON,
  ),
];
