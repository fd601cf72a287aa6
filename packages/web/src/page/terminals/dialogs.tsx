import { useAddress } from '../address.js';
import { write } from '../api.js';
import { hostName, projectName } from '../format.js';
import { FormDialog } from '../parts/dialog.js';

export function StartPeer({ projects, hosts }: { projects: string[]; hosts: string[] }) {
  const { refine } = useAddress();
  async function submit({ project = '', host = '', name = '' }) {
    const { peer, reused, ...started } = await write('start-peer', {
      project,
      host,
      name: name.trim() || undefined,
    });
    refine({ in: started.project, peer: peer.name });
    return reused ? `${peer.name} is running already.` : `Started ${peer.name}.`;
  }
  const choice = (label: string, name: string, values: string[], nameOf: (value: string) => string) => (
    <label>
      {label}
      <select name={name} required>
        {values.map((value) => (
          <option key={value} value={value}>
            {nameOf(value)}
          </option>
        ))}
      </select>
    </label>
  );
  const isAmbiguous = new Set(projects.map(projectName)).size < projects.length;
  return (
    <FormDialog title="Start a peer" action="Start" submit={submit}>
      {choice('Agent', 'host', hosts, hostName)}
      {choice('Project', 'project', projects, isAmbiguous ? String : projectName)}
      <label>
        Name, if you want to choose one
        <input name="name" autocomplete="off" autocapitalize="off" />
      </label>
    </FormDialog>
  );
}

export function StopPeer({ project, name, isOurs }: { project: string; name: string; isOurs: boolean }) {
  const submit = () =>
    write('stop-peer', { project, name }).then(({ ended }) =>
      ended ? `Stopped ${name}.` : `Let go of ${name}, which runs on.`,
    );
  return (
    <FormDialog
      title={isOurs ? `Stop ${name}?` : `Let go of ${name}?`}
      action={isOurs ? 'Stop it' : 'Let it go'}
      isDestructive={isOurs}
      submit={submit}
    >
      <p>
        {isOurs
          ? 'Its program ends, with whatever it is doing.'
          : 'We did not start it, so it runs on in your tmux, out of reach from here.'}
      </p>
    </FormDialog>
  );
}
