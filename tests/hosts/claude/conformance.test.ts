import { conformance } from '../support/conformance.ts';
import { claude } from './driver.ts';

conformance(claude);
