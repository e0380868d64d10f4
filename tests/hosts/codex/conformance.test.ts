import { conformance } from '../support/conformance.ts';
import { codex } from './driver.ts';

conformance(codex);
