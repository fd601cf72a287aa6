// Hooks written for hive-mind 0.4 put a turn's metadata before its text:
// `[hm session:<id> parent:<id> src:<host> event:<type> project:<p>] text`.
import type { Role } from '@hive-mind/shim-core/internal';

const PREFIX = /^\s*\[hm +(\w+:[^\]\n]{0,1000})\]\s*/;

export interface Prefixed {
  text: string;
  fields: Record<string, string | undefined>;
  role: Role;
}

function roleAt(event = ''): Role {
  if (/prompt/i.test(event)) return 'user';
  return /^stop$/i.test(event) ? 'assistant' : 'note';
}

export function splitPrefix(content: string): Prefixed {
  const [prefix = '', pairs = ''] = PREFIX.exec(content) ?? [];
  // A value may hold spaces, as a project's folder does.
  const found = [...pairs.matchAll(/(\w+):(.*?)(?= +\w+:|$)/g)];
  const fields = Object.fromEntries(found.map(([, name, value = '']) => [name, value.trim() || undefined]));
  return { text: content.slice(prefix.length), fields, role: roleAt(fields.event) };
}
