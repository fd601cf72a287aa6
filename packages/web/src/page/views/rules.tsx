import type { Rule } from '@hive-mind/core';
import { useContext, useState } from 'preact/hooks';
import { Link } from 'wouter-preact';
import { useAddress } from '../address.js';
import { type Reply, useRead, write } from '../api.js';
import { count, grouped, projectName } from '../format.js';
import { FormDialog, Overlay } from '../parts/dialog.js';
import { SearchField } from '../parts/filter.js';
import { Icon } from '../parts/icon.js';
import { Badge, Host, Time, type Tone } from '../parts/labels.js';
import { Row, Split } from '../parts/split.js';
import { Empty, NothingStored, ofProject, When } from '../parts/states.js';
import { beatNow } from '../pulse.js';
import { RuleTrigger } from './rule-trigger.js';

const PERSONAL = 'personal';

const STATUSES: Record<Rule['status'], { title: string; tone: Tone; meaning: string }> = {
  active: { title: 'Active', tone: 'good', meaning: 'Agents are briefed on it as a standing rule.' },
  suggested: { title: 'Suggested', tone: 'accent', meaning: 'It becomes a rule only if you accept it.' },
  replaced: { title: 'Replaced', tone: 'plain', meaning: 'Later words of yours stand in its place.' },
  dismissed: { title: 'Dismissed', tone: 'plain', meaning: 'It is no rule. What was said stays in history.' },
};

const LEARNED = 'A model learned it from your words. Agents are told so until you accept or dismiss it.';
const isModels = ({ author, status }: Pick<Rule, 'author' | 'status'>) =>
  author === 'model' && status === 'suggested';

interface Props {
  project: string;
}

/** Adds a rule, or gives one new words. Either way the saved one is opened. */
function RuleDialog({ project, rule }: Props & { rule?: Rule }) {
  const { refine } = useAddress();
  async function submit({ text = '', scope = project }) {
    const { id, notice } = await (rule
      ? write('edit-rule', { project, id: rule.id, text })
      : write('add-rule', { project: scope, text }));
    refine({ project, rule: id });
    return notice ?? 'Saved. New sessions are briefed on it.';
  }
  return (
    <FormDialog title={rule ? 'Edit this rule' : 'New rule'} action="Save the rule" submit={submit}>
      <label>
        The rule
        <textarea name="text" rows={4} required defaultValue={rule?.text} />
      </label>
      {!rule && project !== PERSONAL && (
        <label>
          Holds in
          <select name="scope">
            <option value={project}>{projectName(project)}</option>
            <option value={PERSONAL}>Every project</option>
          </select>
        </label>
      )}
    </FormDialog>
  );
}

function Verdicts({ project, rule }: Props & { rule: Rule }) {
  const { open, toast } = useContext(Overlay);
  const { refine } = useAddress();
  async function judge(name: 'accept-rules' | 'dismiss-rules', done: string) {
    // It is about to move in the list, and must stay the open one.
    refine({ project, rule: rule.id });
    try {
      await write(name, { project, ids: [rule.id] });
      toast(done);
      beatNow();
    } catch (error) {
      toast((error as Error).message);
    }
  }
  const accept = () => judge('accept-rules', 'Accepted. New sessions are briefed on it.');
  const dismiss = () => judge('dismiss-rules', 'Dismissed. You can bring it back.');
  const isActive = rule.status === 'active';
  // The first button stays one element whatever it says, so the keyboard keeps its place.
  return (
    <div class="verdicts">
      <button type="button" class={isActive ? undefined : 'primary'} onClick={isActive ? dismiss : accept}>
        {isActive ? 'Dismiss' : rule.status === 'suggested' ? 'Accept' : 'Bring back'}
      </button>
      {rule.status === 'suggested' && (
        <button type="button" onClick={dismiss}>
          Dismiss
        </button>
      )}
      <button type="button" onClick={() => open(<RuleDialog project={project} rule={rule} />)}>
        <Icon name="correct" /> Edit
      </button>
    </div>
  );
}

function Quotes({ title, quotes }: { title: string; quotes: Reply<'rule'>['sources'] }) {
  const { elsewhere } = useAddress();
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul class="card ruled">
        {quotes.map(({ id, host, created_at, passage }) => (
          <li key={id}>
            <Link href={elsewhere('/memory', { id })}>
              <span class="meta">
                <Host id={host} />
                <Time at={created_at} />
              </span>
              {passage}
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Opened({ project, id }: Props & { id: string }) {
  return (
    <When loaded={useRead('rule', { project, id })}>
      {({ rule, sources, replacement, contradicted }) => (
        <article class="rule" tabIndex={-1}>
          <h2>{rule.text}</h2>
          <p class="muted">
            <Badge tone={STATUSES[rule.status].tone}>{STATUSES[rule.status].title}</Badge>{' '}
            {isModels(rule) && !contradicted ? LEARNED : STATUSES[rule.status].meaning}
          </p>
          <Verdicts project={project} rule={rule} />
          <RuleTrigger rule={rule} />
          {replacement && <Quotes title="Replaced by" quotes={[replacement]} />}
          {contradicted && <Quotes title="If you accept it, it replaces" quotes={[contradicted]} />}
          <Quotes title="Sources" quotes={sources} />
          {rule.sources.length > sources.length && (
            <p class="minor">And {count(rule.sources.length - sources.length, 'earlier one')}.</p>
          )}
        </article>
      )}
    </When>
  );
}

function RuleRows({ project, rules, openId }: Props & { rules: Rule[]; openId?: string }) {
  const { changed } = useAddress();
  return grouped(rules, ({ status }) => STATUSES[status].title).map(([title, ofTheStatus]) => (
    <section key={title} aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {ofTheStatus.map(({ id, text, sessions, created_at, project: owner, ...rule }) => (
          <Row key={id} href={changed({ project, rule: id })} isOpen={id === openId}>
            <span class="passage">{text}</span>
            <span class="meta">
              {owner === PERSONAL && <Badge>Every project</Badge>}
              {isModels(rule) && <Badge>Learned by a model</Badge>}
              {sessions > 0 && (
                <span>
                  {rule.author === 'model' ? 'From' : 'Typed in'} {count(sessions, 'session')}
                </span>
              )}
              <Time at={created_at} />
            </span>
          </Row>
        ))}
      </ul>
    </section>
  ));
}

function ProjectRules({ project }: Props) {
  const { params, changed } = useAddress();
  const { open } = useContext(Overlay);
  const [sought, setSought] = useState('');
  const loaded = useRead('rules', { project });
  const all = loaded.data?.rules ?? [];
  const shown = all.filter(({ text }) => text.toLowerCase().includes(sought.trim().toLowerCase()));
  // A rule goes by its latest saying, so an address may hold an earlier one.
  const asked =
    all.find(({ id }) => id === params.rule) ??
    all.find(({ sources }) => sources.includes(params.rule ?? ''));
  const id = (params.rule ? asked : shown[0])?.id;
  const list = (
    <>
      <search class="controls">
        <SearchField
          aria-label="Find a rule"
          placeholder="Find a rule"
          value={sought}
          onInput={({ currentTarget }) => setSought(currentTarget.value)}
        />
        <button type="button" onClick={() => open(<RuleDialog project={project} />)}>
          <Icon name="plus" /> New rule
        </button>
      </search>
      <div class="rows">
        <When loaded={loaded}>
          {() =>
            shown.length > 0 ? (
              <RuleRows project={project} rules={shown} openId={id} />
            ) : (
              <Empty title={all.length > 0 ? 'No such rule' : 'No rules yet'}>
                Add one here, or tell an agent what it should always or never do.
              </Empty>
            )
          }
        </When>
      </div>
    </>
  );
  return (
    <Split
      label="Rules"
      list={list}
      back={id && params.rule && changed({ rule: undefined })}
      address={changed({ rule: id })}
    >
      {id && <Opened key={id} project={project} id={id} />}
    </Split>
  );
}

export const RulesView = ofProject(ProjectRules, NothingStored);
