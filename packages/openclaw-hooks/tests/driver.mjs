// Loads the installed plugin, fires the hooks that stdin lists, and prints what they injected.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

let config;
const { steps } = JSON.parse(readFileSync(0, 'utf8'));
const tools = new Map();

/** As in the real host, each copy of the plugin has its own module state. */
async function load(copy) {
  const hooks = [];
  const { default: plugin } = await import(`${pathToFileURL(process.argv[2])}?${copy}`);
  plugin.register({
    runtime: { config: { current: () => config } },
    on: (name, handler, options) => hooks.push({ name, handler, ...options }),
    registerTool: (factory, { name }) => tools.set(name, factory),
  });
  return hooks;
}
const copies = [await load(0), await load(1)];

for (const [index, { hook, event, context, toolContext, gateway }] of steps.entries()) {
  config = gateway;
  for (const { name, handler, requiresToolAuthority } of copies[index % 2]) {
    if (name !== hook || (requiresToolAuthority && !toolContext)) continue;
    const toolAuthority = { allows: (tool) => Boolean(tools.get(tool)?.(toolContext)) };
    const result = await handler(event, requiresToolAuthority ? { ...context, toolAuthority } : context);
    if (result !== undefined) console.log(JSON.stringify(result));
  }
}
