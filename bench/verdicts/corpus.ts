// Each language has a folder. Each file there holds a few small projects, and the pairs that are played on them.

import { DATES_PAIRS } from './go/dates.ts';
import { LIMITS_PAIRS } from './go/limits.ts';
import { QUEUES_PAIRS } from './go/queues.ts';
import { SERVER_PAIRS } from './go/server.ts';
import { SIZES_PAIRS } from './go/sizes.ts';
import { TEXT_PAIRS } from './go/text.ts';
import { DURATIONS_PAIRS } from './javascript/durations.ts';
import { QUERIES_PAIRS } from './javascript/queries.ts';
import { SEATS_PAIRS } from './javascript/seats.ts';
import { SHOP_PAIRS } from './javascript/shop.ts';
import { SLUGS_PAIRS } from './javascript/slugs.ts';
import { SUMS_PAIRS } from './javascript/sums.ts';
import type { Pair } from './pair.ts';
import { BILLING_PAIRS } from './python/billing.ts';
import { GRADES_PAIRS } from './python/grades.ts';
import { ORDERS_PAIRS } from './python/orders.ts';
import { PLURALS_PAIRS } from './python/plurals.ts';
import { SHIPPING_PAIRS } from './python/shipping.ts';
import { STATISTICS_PAIRS } from './python/statistics.ts';
import { BLOG_PAIRS } from './ruby/blog.ts';
import { CLOCKS_PAIRS } from './ruby/clocks.ts';
import { MASKS_PAIRS } from './ruby/masks.ts';
import { MONEY_PAIRS } from './ruby/money.ts';
import { RECIPES_PAIRS } from './ruby/recipes.ts';
import { WORDS_PAIRS } from './ruby/words.ts';
import { ARITHMETIC_PAIRS } from './rust/arithmetic.ts';
import { COLOURS_PAIRS } from './rust/colours.ts';
import { FRAMES_PAIRS } from './rust/frames.ts';
import { NUMBERS_PAIRS } from './rust/numbers.ts';
import { NUMERALS_PAIRS } from './rust/numerals.ts';
import { VERSIONS_PAIRS } from './rust/versions.ts';
import { ACCOUNTS_PAIRS } from './typescript/accounts.ts';
import { COUPONS_PAIRS } from './typescript/coupons.ts';
import { ROWS_PAIRS } from './typescript/rows.ts';
import { STOCK_PAIRS } from './typescript/stock.ts';
import { TAGS_PAIRS } from './typescript/tags.ts';
import { USERS_PAIRS } from './typescript/users.ts';

export const PAIRS: Pair[] = [
  [DURATIONS_PAIRS, SHOP_PAIRS, SLUGS_PAIRS, SUMS_PAIRS],
  [ACCOUNTS_PAIRS, COUPONS_PAIRS, ROWS_PAIRS, USERS_PAIRS],
  [BILLING_PAIRS, ORDERS_PAIRS, PLURALS_PAIRS, STATISTICS_PAIRS],
  [DATES_PAIRS, LIMITS_PAIRS, SERVER_PAIRS, TEXT_PAIRS],
  [ARITHMETIC_PAIRS, NUMBERS_PAIRS, NUMERALS_PAIRS, VERSIONS_PAIRS],
  [BLOG_PAIRS, MASKS_PAIRS, MONEY_PAIRS, WORDS_PAIRS],
  QUERIES_PAIRS,
  STOCK_PAIRS,
  SHIPPING_PAIRS,
  SIZES_PAIRS,
  COLOURS_PAIRS,
  CLOCKS_PAIRS,
  [SEATS_PAIRS, TAGS_PAIRS, GRADES_PAIRS, QUEUES_PAIRS, FRAMES_PAIRS, RECIPES_PAIRS],
].flat(2);
