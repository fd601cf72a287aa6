import { createCliBridge } from './cli-bridge.js';
import { installedCommand } from './cli-hint.js';
import { resolveDataDir } from './data-dir.js';
import type { EngineBridge } from './engine-protocol.js';
import { ErrorTracker } from './error-tracker.js';
import { handleEvent } from './handle-event.js';
import type { HookEvent } from './hook-event-types.js';
import type { HostTraits } from './host-traits.js';
import { asRecord } from './json.js';
import { createLogger, describeError } from './logger.js';
import { errorCode } from './private-files.js';
import { BridgeError } from './retry-bridge.js';
import { UNCHECKED } from './screen-action.js';

export interface LifecycleOptions {
  /** For a host that cannot inject at session start. */
  briefing?: HostTraits['briefing'];
  /** Names the log file. */
  shim: string;
  /** Defaults to the CLI, with one attempt and a short deadline. */
  bridge?: EngineBridge;
  dataDir?: string;
}

export interface HookResult {
  /** Fenced text for the model: memory, news of its peers or, before an edit, their locks on the files. */
  context?: string;
  /** A line for the user. Only session starts, prompts and `before-edit` return one. */
  warning?: string;
  /** Before an action: it is to be refused, with this as the reason that the model is given. */
  stop?: string;
}

export interface Lifecycle {
  /** Never rejects. */
  handle(event: HookEvent): Promise<HookResult>;
}

/** The user is waiting, and the spool keeps whatever the CLI does not get to. */
export const HOOK_CLI_TIMEOUT_MS = 2500;

/** The disk is full or read-only, so what is said is being lost. */
const isLasting = (error: unknown) =>
  ['ENOSPC', 'EDQUOT', 'EROFS', 'EACCES', 'full', 'unwritable'].includes(
    String(errorCode(error) ?? asRecord(error).problem),
  );

export function createLifecycle(options: LifecycleOptions): Lifecycle {
  const { shim, dataDir = resolveDataDir() } = options;
  const bridge =
    options.bridge ?? createCliBridge({ data_dir: dataDir, timeout_ms: HOOK_CLI_TIMEOUT_MS, max_retries: 0 });
  const log = createLogger(dataDir, shim);

  return {
    async handle(event) {
      const started = Date.now();
      const errors = new ErrorTracker(dataDir, shim);
      const guarded: EngineBridge = {
        async call(call) {
          if (errors.isCoolingOff) throw new BridgeError('busy', 'the backend is being left to cool off');
          return bridge.call(call);
        },
      };

      const result: HookResult = {};
      try {
        const traits = { briefing: options.briefing, ...event.traits };
        const {
          injection,
          news = {},
          fault,
          stop,
        } = await handleEvent(dataDir, guarded, { ...event, traits });
        const context = [injection?.text, news.text].filter(Boolean).join('\n');
        if (context) result.context = context;
        if (stop) result.stop = stop;
        if (news.warning) result.warning = news.warning;
        if (fault) {
          log.error(fault, { event: event.type });
          errors.recordError({ lasting: true });
        }
        if (news.failure) log.error(news.failure, { event: event.type });
        log.info('handled', {
          event: event.type,
          ms: Date.now() - started,
          injected: Boolean(context || stop),
        });
      } catch (error) {
        const what = event?.type === 'before-action' ? `${UNCHECKED}: ` : '';
        log.error(what + describeError(error), { event: event?.type, ms: Date.now() - started });
        errors.recordError({
          coolOff: error instanceof BridgeError && error.failure === 'timeout',
          lasting: isLasting(error),
        });
      }

      if ((event?.type === 'prompt' || event?.type === 'session-start') && errors.takeWarning()) {
        result.warning = `hive-mind keeps failing, so memory may be missing. To see why, run: ${installedCommand(dataDir)} status`;
      }
      return result;
    },
  };
}
