import { conformance } from '../support/conformance.ts';
import { opencode } from './driver.ts';

conformance(opencode);
