import { readSettingsFile, resolveSetting, type Setting, wholeFrom } from '@hive-mind/shim-core/internal';

const text = (expects: string): Setting<string> => ({
  fallback: '',
  expects,
  accepts: (value) => typeof value === 'string',
});

export const LEARN_SETTINGS = {
  learn_with: text('a host, or the URL of a server'),
  learn_model: text("a model's name"),
  learn_daily_tokens: wholeFrom(200_000, 0, 1e9),
  learn_job_tokens: wholeFrom(8000, 2500, 100_000),
};

type LearnSettings = typeof LEARN_SETTINGS;

export function learnSetting<Name extends keyof LearnSettings>(
  dataDir: string,
  name: Name,
): LearnSettings[Name]['fallback'] {
  return resolveSetting<LearnSettings[Name]['fallback']>(
    readSettingsFile(dataDir),
    name,
    LEARN_SETTINGS[name],
  );
}
