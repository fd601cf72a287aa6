import { runEngine } from '@hive-mind/engine';

runEngine();
