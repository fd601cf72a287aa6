import { UserError } from '@hive-mind/core';
import { UsageError } from '@hive-mind/kit';
import { hostLearner, isInstalled } from './host-learner.js';
import { isServer, type Learner, type LearningHost } from './learner.js';
import { serverLearner } from './server-learner.js';

const askable = (hosts: readonly LearningHost[]) =>
  hosts.flatMap(({ id, oneShot }) => (oneShot ? { id, oneShot } : []));
const choices = (hosts: readonly LearningHost[]) =>
  `${askable(hosts)
    .map(({ id }) => id)
    .join(', ')}, or a server's URL, such as http://localhost:11434`;

/** `name` is a host's id or a URL. */
export function learnerNamed(hosts: readonly LearningHost[], name: string): Learner {
  const host = askable(hosts).find(({ id }) => id === name);
  if (host) return hostLearner(host.id, host.oneShot);
  if (isServer(name)) return serverLearner(new URL(name));
  throw new UsageError(`Learn with ${choices(hosts)}. Any other agent can do it through the MCP tools.`);
}

export async function installedLearner(hosts: readonly LearningHost[]): Promise<Learner | undefined> {
  for (const { id, oneShot } of askable(hosts))
    if (await isInstalled(oneShot)) return hostLearner(id, oneShot);
  return undefined;
}

export async function chooseLearner(hosts: readonly LearningHost[], name: string): Promise<Learner> {
  const learner = name ? learnerNamed(hosts, name) : await installedLearner(hosts);
  if (!learner) throw new UserError(`No agent that can be asked is on PATH. --with takes ${choices(hosts)}.`);
  return learner;
}
