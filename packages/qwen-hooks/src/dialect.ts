import type { Dialect } from '@hive-mind/engine';

/** Its hooks name each turn, but its history does not, so both go by the prompt's words. */
export const dialect = {
  source: 'qwen',
  traits: {
    instructionFiles: [['QWEN.md'], ['AGENTS.md']],
    losesStartOnResume: true,
    oneSessionPerProcess: true,
    sessionVariable: 'QWEN_CODE_SESSION_ID',
  },
} satisfies Dialect;
