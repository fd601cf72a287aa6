import { UserError } from '@hive-mind/core';
import {
  isFolderAllowed,
  isSwitchedOff,
  mayHostRead,
  type Project,
  type Settings,
} from '@hive-mind/shim-core/internal';

/** Throws unless the settings let a peer use the mesh in this folder. */
export function requireAccess(settings: Settings, cwd: string, project: Project): void {
  if (!settings.mesh)
    throw new UserError('The mesh is off. The user can turn it on with the setting "mesh".');
  if (isSwitchedOff(settings)) throw new UserError('The user has paused hive-mind, and the mesh with it.');
  if (!project.root) throw new UserError('The mesh needs a project, and no folder is open.');
  if (!isFolderAllowed(settings, cwd, project))
    throw new UserError('The "exclude" or "allow" setting leaves this folder out.');
}

export function requireHost(settings: Settings, project: Project, host: string | undefined): void {
  if (!mayHostRead(settings, project, host))
    throw new UserError('The "project_hosts" setting closes this project to this host.');
}
