import { screenAction } from '@hive-mind/shim-core/internal';
import { actionOf } from '../actions.js';

void screenAction('copilot', actionOf);
