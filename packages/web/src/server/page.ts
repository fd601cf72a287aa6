import type { HostProfile } from '@hive-mind/engine';

export const MEDIA_TYPES = {
  'index.html': 'text/html',
  'page.js': 'text/javascript',
  'xterm.js': 'text/javascript',
  'page.css': 'text/css',
  'icon.svg': 'image/svg+xml',
};

export type PageFiles = Record<keyof typeof MEDIA_TYPES, string>;

/** The page is built without the hosts. This gives it their names and colours. */
export function withHosts(page: PageFiles, hosts: readonly HostProfile[]): PageFiles {
  const names = JSON.stringify(hosts.map(({ id, name }) => [id, name]));
  const colours = hosts.map(({ id, colour }) => `[data-host="${id}"]{--hue:var(--${colour})}`);
  return {
    ...page,
    'index.html': page['index.html'].replace('id="hosts">[]', () => `id="hosts">${names}`),
    'page.css': page['page.css'] + colours.join(''),
  };
}
