// Who else can reach a session, by the gateway's config. The model can repeat to them whatever it was told there.
// Each answer says why and what to change. A setting that we cannot judge counts as letting others in.
import { asArray, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';

const NOT_CHANNELS = ['defaults', 'modelByChannel'];
const SEPARATE_CHATS = 'Set "session.dmScope" to "per-channel-peer"';

const channelsOf = (config: JsonObject) =>
  Object.entries(asRecord(config.channels)).filter(
    ([name, settings]) => !NOT_CHANNELS.includes(name) && asRecord(settings).enabled !== false,
  );

/** The global value of a session setting, and that of each binding that overrides it. */
function scopesOf({ session, bindings }: JsonObject, name: string, usual: string): unknown[] {
  const overrides = asArray(bindings).flatMap((binding) => asRecord(asRecord(binding).session)[name] ?? []);
  return [asRecord(session)[name] ?? usual, ...overrides];
}

/** An id may be written bare, or after the name of its channel. */
function isOwner({ commands }: JsonObject, channel: string, sender: unknown): boolean {
  const bare = (id: unknown) =>
    String(id)
      .trim()
      .toLowerCase()
      .replace(`${channel}:`, '')
      .replace(/^(?:tg|user):/, '');
  return bare(sender) !== '*' && asArray(asRecord(commands).ownerAllowFrom).map(bare).includes(bare(sender));
}

/** Pairing, the default, lets in whoever is approved, and the config does not list them. */
function admitsGuests(
  config: JsonObject,
  channel: string,
  settings: unknown,
  above: JsonObject = {},
): boolean {
  const { dm, accounts, direct, ...own } = asRecord(settings);
  const policy = own.dmPolicy ?? asRecord(dm).policy ?? above.policy;
  const allowFrom = asArray(own.allowFrom ?? asRecord(dm).allowFrom ?? above.allowFrom);
  const listsOnlyOwners = allowFrom.length > 0 && allowFrom.every((id) => isOwner(config, channel, id));
  const isClosed = policy === 'disabled' || (policy === 'allowlist' && listsOnlyOwners);
  const parts = [accounts, direct].flatMap((list) => Object.values(asRecord(list)));
  return (
    own.enabled !== false &&
    (!isClosed || parts.some((part) => admitsGuests(config, channel, part, { policy, allowFrom })))
  );
}

const channelsWithGuests = (config: JsonObject) =>
  channelsOf(config).flatMap(([name, settings]) => (admitsGuests(config, name, settings) ? name : []));

function whyGatewayIsShared({ gateway }: JsonObject): string | undefined {
  const { auth, roles } = asRecord(gateway);
  if (!roles && asRecord(auth).mode !== 'trusted-proxy') return undefined;
  return 'several people can sign in to this gateway and open them. Use one without "gateway.roles" or a "trusted-proxy"';
}

function whyMainIsShared(config: JsonObject): string | undefined {
  if (channelsOf(config).length === 0) return undefined;
  if (asRecord(config.session).scope === 'global') return 'every chat shares it. Take out "session.scope"';
  const [channel] = channelsWithGuests(config);
  if (channel && scopesOf(config, 'dmScope', 'main').some((scope) => !String(scope).endsWith('-peer')))
    return `all direct chats share it, and others may be able to write on ${channel}. ${SEPARATE_CHATS}, in bindings too, or give that channel "dmPolicy": "allowlist" and an "allowFrom" of only those in "commands.ownerAllowFrom"`;
  if (scopesOf(config, 'groupScope', 'per-group').some((scope) => scope !== 'per-group'))
    return 'a group shares it. Set "session.groupScope" to "per-group", in bindings too';
  return undefined;
}

/** Each name in `session.identityLinks` is one session for all of its ids. */
function linksOf(config: JsonObject): { name: string; owners: boolean[] }[] {
  return Object.entries(asRecord(asRecord(config.session).identityLinks)).map(([name, ids]) => ({
    name: name.trim().toLowerCase(),
    owners: asArray(ids).map((id) => isOwner(config, String(id).toLowerCase().split(':')[0] ?? '', id)),
  }));
}

/** With `per-peer`, someone who has your id on another channel has your session. */
const mixesChannels = (config: JsonObject) =>
  channelsOf(config).length > 1 && channelsWithGuests(config).length > 0;

/** For `status`: each of the owner's sessions that gets no memory. */
export function sharedSessions(config: JsonObject): string[] {
  const [everywhere, inMain] = [whyGatewayIsShared(config), whyMainIsShared(config)];
  if (everywhere) return [`OpenClaw's sessions get no memory, since ${everywhere}`];
  return [
    inMain && `OpenClaw's main session gets no memory, since ${inMain}`,
    scopesOf(config, 'dmScope', 'main').includes('per-peer') &&
      mixesChannels(config) &&
      `Direct chats get no memory, since one id on two channels may be two people. ${SEPARATE_CHATS}`,
    ...linksOf(config).map(
      ({ name, owners }) =>
        owners.includes(true) &&
        owners.includes(false) &&
        `The chats of "${name}" get no memory, since "session.identityLinks" joins them to someone else's. Take that id out, or add it to "commands.ownerAllowFrom"`,
    ),
  ].filter((line) => typeof line === 'string');
}

/** For a turn of the owner's. From a terminal or the web, that can be in any session, even a guest's. */
export function isOwnersAlone(config: JsonObject, context: JsonObject): boolean {
  if (whyGatewayIsShared(config)) return false;
  const surface = asString(context.channel ?? context.messageProvider);
  const channel = surface === 'webchat' ? undefined : surface;
  const key = String(context.sessionKey)
    .toLowerCase()
    .replace(/:thread:.*/, '');
  const [, route, peer] = /^agent:[^:]+:((?:[^:]+:)*?)direct:(.+)$/.exec(key) ?? [];
  if (peer) {
    if (!route && mixesChannels(config)) return false;
    const link = linksOf(config).find(({ name }) => name === peer);
    if (link) return !link.owners.includes(false);
    const channels = route ? route.split(':', 1) : channelsOf(config).map(([name]) => name);
    const isSenders = channel !== undefined && peer === String(context.senderId).toLowerCase();
    return isSenders || channels.some((name) => isOwner(config, name, peer));
  }
  // A channel can be set up from the environment, and then nothing says who may write on it.
  if (channel && !channelsOf(config).some(([name]) => name === channel)) return false;
  const isMain = ['main', 'global', asRecord(config.session).mainKey].includes(key.split(':')[2]);
  return !((isMain || channel) && whyMainIsShared(config));
}
