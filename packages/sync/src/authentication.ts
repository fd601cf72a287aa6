// The driver answers whatever a server asks, and believes one that asks nothing. This holds it to the user's demands.
import type { Client } from 'pg';
import type { AuthDemands, AuthMethod } from './safeguards.js';

const REQUESTS: Record<string, AuthMethod> = {
  authenticationCleartextPassword: 'password',
  authenticationMD5Password: 'md5',
  authenticationSASL: 'scram-sha-256',
};
/** The driver picks this whenever it is offered. */
const BOUND_MECHANISM = 'SCRAM-SHA-256-PLUS';

function whyNot({ channelBinding, authMethods }: AuthDemands, method: AuthMethod, isBound: boolean) {
  const used = method === 'none' ? 'It did not complete any authentication' : `It asks for "${method}"`;
  if (channelBinding === 'require' && !isBound)
    return `${used}, without the channel binding that channel_binding=require demands`;
  return authMethods?.includes(method) === false ? `${used}, which require_auth does not allow` : undefined;
}

export async function authenticate(client: Client, demands: AuthDemands): Promise<void> {
  const { connection } = client;
  let isDone = false;
  for (const [request, method] of Object.entries(REQUESTS)) {
    // Before the driver's own listener, so that it finds the socket closed.
    connection.prependListener(request, ({ mechanisms = [] }: { mechanisms?: string[] }) => {
      isDone = method !== 'scram-sha-256';
      const reason = whyNot(demands, method, mechanisms.includes(BOUND_MECHANISM));
      if (!reason) return;
      connection.stream.destroy();
      connection.emit('error', new Error(reason));
    });
  }
  // Only this last message proves that the server knows the password. If it is wrong, the driver fails.
  connection.once('authenticationSASLFinal', () => {
    isDone = true;
  });
  await client.connect();
  const reason = !isDone && whyNot(demands, 'none', false);
  if (reason) throw new Error(reason);
}
