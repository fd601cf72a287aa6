import type { ComponentChildren } from 'preact';
import { useContext } from 'preact/hooks';
import { type Reply, useRead } from '../api.js';
import { count, HOST_NAMES } from '../format.js';
import { Advice, Badge, Command, Host, Time } from '../parts/labels.js';
import { Failure, When } from '../parts/states.js';
import { Pulse, useTick } from '../pulse.js';
import { TurnsChart } from './turns-chart.js';

/** A hook that fails changes only its log. */
const RECHECK_MS = 10_000;
const EVENTS = new Map([
  ['session-start', 'Session start'],
  ['prompt', 'Prompt hook'],
  ['reply', 'End of turn'],
]);

type HostCondition = Reply<'health'>['hosts'][number];

const Fact = ({ name, children }: { name: string; children: ComponentChildren }) => (
  <div>
    <dt>{name}</dt>
    <dd>{children}</dd>
  </div>
);

function StateOf({ installed, faults, last_run }: HostCondition) {
  if (faults.length > 0) return <Badge tone="bad">Needs attention</Badge>;
  if (installed === 'tools') return <Badge tone="good">Installed, tools only</Badge>;
  if (!installed) return <Badge>Not installed</Badge>;
  return <Badge tone="good">{last_run ? 'Installed' : 'Installed, not run yet'}</Badge>;
}

function HostCard(condition: HostCondition) {
  const { host, installed, last_capture, backlog, errors, hook_times, faults } = condition;
  return (
    <li class="card" aria-label={host}>
      <header>
        <Host id={host} /> <StateOf {...condition} />
      </header>
      <dl>
        <Fact name="Latest message">{last_capture ? <Time at={last_capture} /> : 'None yet'}</Fact>
        <Fact name="Backlog">{backlog > 0 ? count(backlog, 'message') : 'None'}</Fact>
        <Fact name="Errors in the last day">
          {errors.reduce((sum, error) => sum + error.count, 0) || 'None'}
        </Fact>
        {[...EVENTS].flatMap(([event, name]) =>
          hook_times
            .filter((timed) => timed.event === event)
            .map(({ median_ms, p95_ms }) => (
              <Fact key={event} name={name}>
                {median_ms} ms <span class="muted">· p95 {p95_ms} ms</span>
              </Fact>
            )),
        )}
      </dl>
      {errors.map(({ message, count: times, last_at }) => (
        <p key={message} class="muted">
          {count(times, 'time')}, last <Time at={last_at} />: <Advice text={message} />
        </p>
      ))}
      {!installed && faults.length === 0 && HOST_NAMES.has(host) && (
        <p class="muted">
          To capture its turns, run <Command>hive-mind install {host}</Command>
        </p>
      )}
    </li>
  );
}

function Summary({ problems, warnings, hosts, paused, frames, projects, spool }: Reply<'health'>) {
  const isSetUp = hosts.some(({ installed, faults }) => installed || faults.length > 0);
  const states: [isSo: boolean, text: string, tone?: string][] = [
    [problems.length > 0, count(problems.length, 'problem'), 'bad'],
    [paused, 'Paused'],
    [warnings.length > 0, count(warnings.length, 'warning'), 'wary'],
    [!isSetUp, 'Not set up'],
  ];
  const [, state, tone] = states.find(([isSo]) => isSo) ?? [true, 'All is well', 'good'];
  return (
    <>
      <dl class="tiles">
        <Fact name="State">
          <span class={tone}>{state}</span>
        </Fact>
        <Fact name="Memories">{frames?.toLocaleString('en') ?? 'Unknown'}</Fact>
        <Fact name="Projects">{projects ?? 'Unknown'}</Fact>
        <Fact name="Waiting in the spool">{spool.waiting}</Fact>
      </dl>
      {problems.map((problem) => (
        <Failure key={problem} message={problem} />
      ))}
      {[...warnings, ...(isSetUp ? [] : ['No host is installed. Run `hive-mind setup`'])].map((warning) => (
        <p key={warning} class="notice">
          <Advice text={warning} />
        </p>
      ))}
    </>
  );
}

function Hosts({ hosts }: Reply<'health'>) {
  const shown = hosts.filter(
    ({ host, installed, last_run, faults }) =>
      installed || last_run || faults.length > 0 || HOST_NAMES.has(host),
  );
  const absent = [...HOST_NAMES.keys()].filter((id) => !shown.some(({ host }) => host === id));
  return (
    <section>
      <h2>Hosts</h2>
      <ul class="cards">
        {shown.map((condition) => (
          <HostCard key={condition.host} {...condition} />
        ))}
      </ul>
      {absent.length > 0 && (
        <ul class="absent card ruled" aria-label="Not installed">
          {absent.map((host) => (
            <li key={host}>
              <Host id={host} /> <Badge>Not installed</Badge> <Command>hive-mind install {host}</Command>
            </li>
          ))}
        </ul>
      )}
      <p class="muted">
        Hook times are medians over a host's last two days of use, without Node's own start.{' '}
        <Command>hive-mind verify</Command> makes the same checks, and runs the hooks too.
      </p>
    </section>
  );
}

export function HealthView() {
  const revision = `${useContext(Pulse).memory} ${useTick(RECHECK_MS)}`;
  const health = useRead('health', {}, revision);
  const { data: activity } = useRead('activity', {}, revision);
  return (
    <div class="sheet">
      <When loaded={health}>
        {(found) => (
          <>
            <Summary {...found} />
            {activity && (
              <section class="card">
                <h2>Turns per day</h2>
                <TurnsChart days={activity.days} />
              </section>
            )}
            <Hosts {...found} />
          </>
        )}
      </When>
    </div>
  );
}
