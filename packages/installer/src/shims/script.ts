import { dataPath, quoteForShell } from '@hive-mind/shim-core/internal';

/** A folder with this file holds shims, and never the real program. */
export const SHIMS_MARK = '.hive-mind-shims';

/** Stands in for a host's program. Until the terminal has started, whatever is amiss leads to the real one. */
export function shimScript(dataDir: string, id: string, program: string, unattended: string[]): string {
  const cli = quoteForShell(dataPath(dataDir, 'bin', 'hive-mind-cli'));
  return `#!/bin/sh
# Written by hive-mind's installer. It runs ${program} as a peer in tmux.
hm_tried=
case $HIVE_MIND_SHIM_TRIED in "$$":*) hm_tried=$HIVE_MIND_SHIM_TRIED ;; esac
hm_real= hm_rest=$PATH:
while [ -n "$hm_rest" ] && [ -z "$hm_real" ]; do
  hm_dir=\${hm_rest%%:*} hm_rest=\${hm_rest#*:}
  case $hm_tried: in *:"$hm_dir/${program}":*) continue ;; esac
  [ -f "$hm_dir/${program}" ] && [ -x "$hm_dir/${program}" ] && ! [ -e "$hm_dir/${SHIMS_MARK}" ] && hm_real=$hm_dir/${program}
done
[ -n "$hm_real" ] || { echo '${program}: command not found' >&2; exit 127; }
# Another tool's wrapper may look on PATH too, and find us again. We then pass it over.
IFS= read -r hm_first 2>/dev/null <"$hm_real"
case $hm_first in '#!'*sh) export HIVE_MIND_SHIM_TRIED="\${hm_tried:-$$}:$hm_real" ;; esac

[ -t 0 ] && [ -t 1 ] && [ -t 2 ] && [ -z "$TMUX$HIVE_MIND_PEER" ] && [ "\${TERM:-dumb}" != dumb ] &&
  command -v tmux >/dev/null || exec "$hm_real" "$@"
# A file such as <(...) is open in this shell alone.
for hm_word; do
  case $hm_word in ${unattended.join('|')}|*/dev/fd/*|*/proc/self/fd/*) exec "$hm_real" "$@" ;; esac
done
hm_peer=$(${cli} peer start --quiet --kind ${id} -- "$hm_real" "$@" 2>/dev/null) || exec "$hm_real" "$@"
exec ${cli} peer attach "$hm_peer"
`;
}
