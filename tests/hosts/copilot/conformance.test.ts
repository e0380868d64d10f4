import { conformance } from '../support/conformance.ts';
import { copilot } from './driver.ts';

conformance(copilot);
