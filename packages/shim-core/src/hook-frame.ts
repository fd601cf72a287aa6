import type { Source, TurnActivity } from './hook-event-types.js';
import { isRecord } from './json.js';
import { type Provenance, ROLES, type Role } from './provenance.js';

export const IMPORTANCE_LEVELS = ['temporary', 'normal', 'important', 'critical'] as const;
export type Importance = (typeof IMPORTANCE_LEVELS)[number];

export type Labels = Record<string, string>;

export interface FrameMetadata extends TurnActivity {
  /** The project's key. It counts only beside `project_root`, or with no `cwd`; otherwise `cwd` decides. */
  project?: string;
  project_root?: string;
  cwd: string;
  timestamp_iso: string;
  target_version?: string;
  branch?: string;
  scripted?: boolean;
  /** History will not know this frame's id, so the two are matched by their text. */
  match_by_text?: boolean;
  labels?: Labels;
}

export interface HookFrame {
  id?: string;
  role?: Role;
  content: string;
  summary?: string;
  importance: Importance;
  /** The session id. */
  scope: string;
  source: Source;
  /** The id of the prompt that this frame answers. */
  parent?: string;
  metadata: FrameMetadata;
}

/** A frame that has been through redaction and encoding: the only kind that is ever written. */
export interface SealedFrame extends HookFrame, Provenance {
  id: string;
  role: Role;
  summary: string;
  metadata: FrameMetadata & { project: string };
}

export class InvalidFrameError extends Error {
  override name = 'InvalidFrameError';
}

const isString = (value: unknown) => typeof value === 'string';
const isStrings = (value: unknown) => Array.isArray(value) && value.every(isString);
const isLabels = (value: unknown) => isRecord(value) && Object.values(value).every(isString);
const isDate = (value: unknown) =>
  isString(value) && /^\d{4}-\d\d-\d\d/.test(value) && !Number.isNaN(Date.parse(value));
export const isFrameId = (value: unknown): value is string =>
  isString(value) && /^[\w.:-]{1,128}$/.test(value);
const oneOf = (allowed: readonly unknown[]) => (value: unknown) => allowed.includes(value);

type Checks = Record<string, (value: unknown) => boolean>;

function check(value: unknown, label: string, required: Checks, optional: Checks): void {
  if (!isRecord(value)) throw new InvalidFrameError(`${label} must be an object`);
  for (const [field, isValid] of Object.entries({ ...required, ...optional })) {
    if (value[field] === undefined && field in optional) continue;
    if (!isValid(value[field])) throw new InvalidFrameError(`${label}.${field} is missing or not valid`);
  }
}

export function assertHookFrame(frame: unknown): asserts frame is HookFrame {
  check(
    frame,
    'frame',
    { content: isString, importance: oneOf(IMPORTANCE_LEVELS), scope: isString, source: isString },
    { id: isFrameId, parent: isFrameId, role: oneOf(ROLES), summary: isString },
  );
  check(
    (frame as HookFrame).metadata,
    'frame.metadata',
    { cwd: isString, timestamp_iso: isDate },
    {
      project: isString,
      project_root: isString,
      target_version: isString,
      branch: isString,
      files: isStrings,
      commands: isStrings,
      labels: isLabels,
    },
  );
}
