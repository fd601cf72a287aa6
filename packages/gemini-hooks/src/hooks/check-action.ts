import { runActionHook } from '@hive-mind/engine';
import { beforeTool } from '../before-tool.js';

runActionHook(beforeTool());
