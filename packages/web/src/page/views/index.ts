import type { FunctionComponent } from 'preact';
import { MeshView } from '../mesh/mesh.js';
import type { IconName } from '../parts/icon.js';
import { TerminalsView } from '../terminals/terminals.js';
import { HealthView } from './health.js';
import { MemoryView } from './memory.js';
import { RulesView } from './rules.js';
import { SessionsView } from './sessions.js';
import { WikiView } from './wiki.js';

export interface View {
  /** Its path, and its icon. */
  name: IconName;
  title: string;
  /** Whether it shows one project, one or all, or has nothing to do with projects. */
  scope: 'one' | 'any' | 'none';
  Content: FunctionComponent<{ project?: string }>;
}

export const VIEWS: [View, ...View[]] = [
  { name: 'memory', title: 'Memory', scope: 'any', Content: MemoryView },
  { name: 'sessions', title: 'Sessions', scope: 'any', Content: SessionsView },
  { name: 'wiki', title: 'Wiki', scope: 'one', Content: WikiView },
  { name: 'mesh', title: 'Mesh', scope: 'one', Content: MeshView },
  { name: 'health', title: 'Health', scope: 'none', Content: HealthView },
  { name: 'rules', title: 'Rules', scope: 'one', Content: RulesView },
  { name: 'terminals', title: 'Terminals', scope: 'any', Content: TerminalsView },
];
