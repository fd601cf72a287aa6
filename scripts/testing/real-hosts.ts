import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The versions that `npm run test:hosts` runs. Each host's description names the same one as known. */
export const HOST_PACKAGES = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  '@google/gemini-cli': '0.72.0',
  'opencode-ai': '1.19.5',
};

/** These need Node 22 or later, which HIVE_MIND_NEWER_NODE names if this one is older. */
export const NEWER_HOST_PACKAGES = {
  '@github/copilot': '1.0.102',
  '@qwen-code/qwen-code': '0.24.4',
  '@earendil-works/pi-coding-agent': '1.11.0',
};
export const NEWER_NODE =
  process.env.HIVE_MIND_NEWER_NODE ??
  (Number.parseInt(process.versions.node, 10) >= 22 ? process.execPath : undefined);

/** Outside the workspace, and kept between runs. */
export const HOSTS_DIR =
  process.env.HIVE_MIND_HOSTS_DIR ?? join(tmpdir(), `hive-mind-hosts-${process.getuid?.()}`);

/** It needs Node 24 and takes minutes, so it runs only when HIVE_MIND_OPENCLAW_NODE names such a Node. */
export const OPENCLAW_PACKAGE = { openclaw: '2026.9.6' };
export const HERMES_PACKAGE = 'hermes-agent[mcp]==0.19.0';

/** It is made only when HIVE_MIND_LLAMA_SERVER names llama.cpp's server. */
export const SMALL_MODEL = join(HOSTS_DIR, 'small-model.gguf');
export const SMALL_MODEL_TOOLS = ['gguf==0.17.1', 'huggingface_hub', 'ml_dtypes', 'safetensors'];
