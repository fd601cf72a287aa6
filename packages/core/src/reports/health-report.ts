export interface RecentError {
  message: string;
  count: number;
  since: string;
  last_at: string;
}

/** From the moment a hook has its event, so without Node's own start. */
export interface HookTime {
  event: string;
  runs: number;
  median_ms: number;
  p95_ms: number;
}

export interface HookActivity {
  last_run?: string;
  /** Distinct errors of the last day, latest first. */
  errors: RecentError[];
  no_node_since?: string;
  /** What its latest run failed with, unless the diagnosis can tell for itself whether that still holds. */
  failing?: string;
  /** Over the last two days on which it ran. */
  hook_times: HookTime[];
}

export interface HostHealth extends HookActivity {
  host: string;
  last_capture?: string;
  harvested_up_to?: string;
  /** `tools`: it has the MCP server, and no hooks. */
  installed?: 'hooks' | 'tools';
  /** Those of the problems and warnings that are about it. */
  faults: string[];
}

/** The tokens that `learn` has used. */
export interface Spending {
  tokens_today: number;
  tokens: number;
  /** Only while it runs in the background. */
  daily_budget?: number;
}

export interface Health {
  data_dir: string;
  paused: boolean;
  /** Both are null while the store or the settings cannot be read. */
  frames: number | null;
  projects: number | null;
  spool: { waiting: number; waiting_since?: string; set_aside: number };
  hosts: HostHealth[];
  learning?: Spending;
  /** What keeps memory from working, each with how to mend it. */
  problems: string[];
  warnings: string[];
}
