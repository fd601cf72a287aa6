import { keysOfLinked, linksOf, mergedKey, type Project, type Settings } from '@hive-mind/shim-core/internal';
import { changeSettingsOf } from '../change-settings.js';
import type { Memory } from '../memory.js';
import { UserError } from '../store/store-error.js';
import { refusePersonal } from './naming.js';

/** The keys of the projects that are linked to this one. */
export function linkedKeys(settings: Settings, key: string): string[] {
  return [...new Set(linksOf(settings, key).map((entry) => keysOfLinked(settings, entry)[0] ?? entry))];
}

export function areLinked(settings: Settings, one: Project, other: Project): boolean {
  return linksOf(settings, one.key).some((entry) => keysOfLinked(settings, entry).includes(other.key));
}

function changeLinks(
  memory: Memory,
  change: (links: Settings['linked_projects']) => [string, string[]][],
): void {
  changeSettingsOf(memory, () => {
    const kept = change(memory.settings.linked_projects).filter(([, others]) => others.length > 0);
    return { linked_projects: kept.length > 0 ? Object.fromEntries(kept) : undefined };
  });
}

export function linkProjects(memory: Memory, one: Project, other: Project): void {
  refusePersonal('linked', one, other);
  const { settings } = memory;
  const [key, otherKey] = [mergedKey(settings, one.key), mergedKey(settings, other.key)];
  if (key === otherKey) throw new UserError(`${key} cannot be linked to itself.`);
  if (areLinked(settings, one, other)) return;
  changeLinks(memory, (links) => Object.entries({ ...links, [key]: [...(links[key] ?? []), otherKey] }));
}

export function unlinkProjects(memory: Memory, one: Project, other: Project): void {
  const { settings } = memory;
  if (!areLinked(settings, one, other)) {
    const linked = linkedKeys(settings, one.key).join(', ') || 'none';
    throw new UserError(`${one.key} is not linked to ${other.key}. Its links: ${linked}.`);
  }
  const means = (entry: string, { key }: Project) => keysOfLinked(settings, entry).includes(key);
  const joins = (a: string, b: string) => means(a, one) && means(b, other);
  changeLinks(memory, (links) =>
    Object.entries(links).map(([a, others]) => [a, others.filter((b) => !joins(a, b) && !joins(b, a))]),
  );
}
