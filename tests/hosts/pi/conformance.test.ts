import { conformance } from '../support/conformance.ts';
import { pi } from './driver.ts';

conformance(pi);
