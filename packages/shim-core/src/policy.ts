// The one place that says what may be captured, who may read it, and what may leave the machine.
// Each question is answered with the reason why not, or with nothing if it may.

import { covers, namesProject } from './matching.js';
import type { Pause } from './pauses.js';
import { isEarlierProject, PERSONAL, type Project, partAt, resolveProject } from './project.js';
import { mergedKeys } from './project-keys.js';
import type { Kind } from './provenance.js';
import { isDisabledByEnv, loadSettings, type Settings } from './settings.js';
import { withoutAlias } from './ssh-aliases.js';

export const REASONS = {
  paused: 'Memory is paused.',
  'capture off': 'The "capture" setting is off.',
  'inject off': 'The "inject" setting is off.',
  'mesh off': 'The mesh is off. The user can turn it on with the setting "mesh".',
  'no folder': 'The mesh needs a project, and no folder is open.',
  'folder excluded': 'The "exclude" or "allow" setting leaves this folder out.',
  'limited to hosts': 'The "project_hosts" setting closes this project to this host.',
  expired: 'Its time is up.',
  undone: 'The conversation was rewound to before it.',
  bookkeeping: 'It is a record that a tool keeps for itself.',
  excluded: '`sync exclude` names this project.',
  'not listed': '`sync only` does not name this project.',
  'no remote': 'This project has no git remote.',
};
export type Reason = keyof typeof REASONS;

/** Where something is said or done. The folder is empty if there is none. */
export interface Place {
  project: Project;
  folder: string;
}

/** An agent that does not say which host it is cannot read a project that is limited to some. */
export interface AgentReader extends Place {
  kind: 'hook' | 'tool';
  host?: string;
}

/** `wiki` is for pages that are written to disk, where any program can read them. */
export type Reader = AgentReader | { kind: 'user' } | { kind: 'wiki' };

/** At the command line or in the console. */
export const USER: Reader = { kind: 'user' };

export interface JudgedFrame extends Place {
  kind: Kind;
  /** ISO 8601. */
  expiresAt?: string | null;
  isUndone?: boolean;
}

/** What the user has told sync about a project. */
export type SyncChoice = 'included' | 'excluded' | 'not listed' | undefined;

const BOOKKEEPING: Kind[] = ['verdict', 'trigger', 'workspace', 'entity', 'relation'];

export const placeOfProject = (project: Project): Place => ({
  project,
  folder: project.checkout ?? project.root ?? '',
});

/** Where the personal frames are, which no rule about a folder covers. */
export const EVERYWHERE: Place = { project: { key: PERSONAL }, folder: '' };

const whyExpired = ({ kind, expiresAt }: JudgedFrame) =>
  kind === 'awareness' && Date.parse(expiresAt ?? '') <= Date.now() ? 'expired' : undefined;

/** It serves one event or command. Matching reads the disk, so its answers are kept. */
export class Policy {
  private readonly answers = new Map<string, unknown>();
  private readonly isPaused: boolean;

  constructor(readonly settings: Settings) {
    this.isPaused = settings.paused || isDisabledByEnv();
  }

  /** For what the user saves or imports. A worktree counts as its main checkout too. */
  whyNotStore({ project, folder }: Place): Reason | undefined {
    const { exclude, allow } = this.settings;
    if (project.key === PERSONAL || exclude.length + allow.length === 0) return undefined;
    const isAllowed = this.remembered(
      `store\n${project.root}\n${folder}`,
      () =>
        !covers(exclude, folder, project.root) && (allow.length === 0 || covers(allow, folder, project.root)),
    );
    return isAllowed ? undefined : 'folder excluded';
  }

  /** For what an agent saves. */
  whyNotSave(place: Place): Reason | undefined {
    return this.isPaused ? 'paused' : this.whyNotStore(place);
  }

  /** For what is kept without anyone asking. */
  whyNotCapture(place: Place): Reason | undefined {
    return this.whyNotSave(place) ?? (this.settings.capture ? undefined : 'capture off');
  }

  /** For what was said at some time from `from` to `to`, and is only met now. */
  whyNotKeepSaid(from: number, to = from): Reason | undefined {
    const overlaps = ([start, end]: Pause) => Date.parse(start) <= to && (!end || from < Date.parse(end));
    return this.settings.pauses.some(overlaps) ? 'paused' : undefined;
  }

  /** For what is copied from a project into the personal frames, which every host reads. */
  whyNotShare(place: Place): Reason | undefined {
    return this.whyNotCapture(place) ?? this.whyLimitedAt(place, undefined);
  }

  /** For the folder that a file is kept in. `allow` lists projects, and a download lies in none. */
  whyNotImportFile(folder: string): Reason | undefined {
    const { exclude } = this.settings;
    const isExcluded =
      exclude.length > 0 &&
      this.remembered(`file\n${folder}`, () => covers(exclude, folder, resolveProject(folder).root));
    return isExcluded ? 'folder excluded' : undefined;
  }

  /** For history that has lost its folder, which could be one that the user has excluded. */
  whyNotImportUnplaced(): Reason | undefined {
    return this.settings.exclude.length > 0 ? 'folder excluded' : undefined;
  }

  /** For a model's notes on work in several places, to be filed in one. If they name none, they may be about any. */
  whyNotKeepDigest({ project }: Place, sources: Place[]): Reason | undefined {
    const { exclude, allow, project_hosts } = this.settings;
    if (sources.length === 0) {
      if (exclude.length + allow.length > 0) return 'folder excluded';
      return Object.keys(project_hosts).length > 0 ? 'limited to hosts' : undefined;
    }
    const whyNotFrom = (source: Place) =>
      this.whyNotStore(source) ??
      (source.project.key === project.key ? undefined : this.whyLimited(source.project, undefined));
    return sources.map(whyNotFrom).find(Boolean);
  }

  /** Whether a reader gets anything at all or, given a project's clones, anything of that project. */
  whyNotOpen(reader: Reader, clones: Project[] = []): Reason | undefined {
    if (reader.kind === 'user' || reader.kind === 'wiki') return undefined;
    const { project: own, host } = reader;
    let reason = this.whyNotSave(reader) ?? this.whyLimitedAt(reader, host);
    if (reader.kind === 'hook' && !this.settings.inject) reason ??= 'inject off';
    for (const clone of clones) {
      const isOwn =
        mergedKeys(this.settings, own.key).includes(withoutAlias(clone.key)) || clone.key === own.root;
      reason ??=
        this.whyLimited(clone, host) ?? (isOwn ? undefined : this.whyNotStore(placeOfProject(clone)));
    }
    return reason;
  }

  /** Without this, an agent reads its own project, those linked to it, and the personal frames. */
  mayReadAllProjects(reader: Reader): boolean {
    if (reader.kind === 'hook') return this.settings.recall_all_projects.includes(reader.host ?? '');
    return reader.kind !== 'tool' || this.settings.agents_search_all_projects;
  }

  /** A folder can be excluded after a frame was captured in it, so each frame is judged by its own. */
  whyNotRead(reader: Reader, frame: JudgedFrame): Reason | undefined {
    if (reader.kind === 'user') return undefined;
    const limit = reader.kind === 'wiki' ? undefined : this.whyLimitedAt(frame, reader.host);
    return this.whyNotOpen(reader) ?? limit ?? this.whyNotFrom(frame) ?? whyExpired(frame);
  }

  /** Whether a frame may be offered as a memory: in a briefing, as a hit, or in a list. */
  whyNotRecall(reader: Reader, frame: JudgedFrame): Reason | undefined {
    const unfit = frame.isUndone ? 'undone' : BOOKKEEPING.includes(frame.kind) ? 'bookkeeping' : undefined;
    return this.whyNotRead(reader, frame) ?? unfit ?? whyExpired(frame);
  }

  /** A peer with no `agent` is a person at a terminal or in the console. */
  whyNotJoinMesh(place: Place, agent?: { host?: string }): Reason | undefined {
    if (!this.settings.mesh) return 'mesh off';
    if (!place.project.root) return 'no folder';
    return this.whyNotSave(place) ?? (agent && this.whyLimitedAt(place, agent.host));
  }

  /** Whether a project is synced in either direction. */
  whyNotSync(clones: Place[], choice: SyncChoice): Reason | undefined {
    if (choice === 'excluded' || choice === 'not listed') return choice;
    return clones.every((clone) => this.whyNotStore(clone)) ? 'folder excluded' : undefined;
  }

  /** Another machine would not know of a limit, and knows a project only by its remote. */
  whyNotSend(clones: Place[], choice: SyncChoice, hasRemote: boolean): Reason | undefined {
    const reason = this.whyNotSync(clones, choice);
    if (reason || choice === 'included') return reason;
    if (clones.some(({ project }) => this.hostLimits(project).length > 0)) return 'limited to hosts';
    return hasRemote ? undefined : 'no remote';
  }

  /** For what was said in a submodule of a project that is sent. It needs no choice or remote of its own. */
  whyNotSendPart(part: Project, choice: SyncChoice): Reason | undefined {
    if (choice === 'excluded') return choice;
    return choice !== 'included' && this.hostLimits(part).length > 0 ? 'limited to hosts' : undefined;
  }

  /** For a frame of a project that is sent. It stays if its conversation began in a folder that is left out. */
  whyNotSendFrame(frame: Place, beganIn: string): Reason | undefined {
    return (
      this.whyNotFrom(frame) ?? this.whyNotFrom({ project: frame.project, folder: beganIn || frame.folder })
    );
  }

  /** For a frame that its reader may see. What is learned from it is the whole project's, so a limited submodule stays out. */
  whyNotLearnFrom(frame: Place, beganIn: string): Reason | undefined {
    const part = Object.keys(this.settings.project_hosts).length > 0 ? this.partAt(frame.folder) : undefined;
    return this.whyNotSendFrame(frame, beganIn) ?? (part && this.whyLimited(part, undefined));
  }

  /** The lists of hosts that `project_hosts` gives a project, under any key that it has had. */
  hostLimits(project: Project): string[][] {
    const { settings } = this;
    return this.remembered(`limits\n${project.key}\n${project.root}`, () => {
      // History that is kept apart may well be of an earlier clone of the repository that is there now.
      const today = isEarlierProject(project) ? [resolveProject(project.root ?? '').key] : [];
      const keys = [project.key, ...today].flatMap((key) => mergedKeys(settings, key));
      return Object.entries(settings.project_hosts)
        .filter(([name]) => keys.some((key) => namesProject(name, { ...project, key })))
        .map(([, hosts]) => hosts);
    });
  }

  partAt(folder: string): Project | undefined {
    return this.remembered(`part\n${folder}`, () => partAt(folder));
  }

  private whyLimited(project: Project, host: string | undefined): Reason | undefined {
    return this.hostLimits(project).every((hosts) => hosts.includes(host ?? ''))
      ? undefined
      : 'limited to hosts';
  }

  /** A limit that names a submodule holds for what is said in it, though that is filed under the superproject. */
  private whyLimitedAt({ project, folder }: Place, host: string | undefined): Reason | undefined {
    const part = Object.keys(this.settings.project_hosts).length > 0 ? this.partAt(folder) : undefined;
    return this.whyLimited(project, host) ?? (part && this.whyLimited(part, host));
  }

  /** A frame with a folder and no root is a passage, and the folder is its document's. */
  private whyNotFrom(frame: Place): Reason | undefined {
    if (frame.project.root) return this.whyNotStore(frame);
    return frame.folder ? this.whyNotImportFile(frame.folder) : undefined;
  }

  private remembered<Answer>(question: string, find: () => Answer): Answer {
    if (!this.answers.has(question)) this.answers.set(question, find());
    return this.answers.get(question) as Answer;
  }
}

/** Throws if the settings cannot be read, since they may hold exclusions. */
export const loadPolicy = (dataDir: string): Policy => new Policy(loadSettings(dataDir));
