import { conformance } from '../support/conformance.ts';
import { gemini } from './driver.ts';

conformance(gemini);
