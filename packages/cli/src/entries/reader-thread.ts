import { serveBatches } from '@hive-mind/harvest/reader-thread';
import { HISTORIES } from '../hosts.js';

serveBatches(HISTORIES);
