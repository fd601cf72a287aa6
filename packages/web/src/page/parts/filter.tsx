import type { InputHTMLAttributes } from 'preact';
import { useContext } from 'preact/hooks';
import { useAddress } from '../address.js';
import { hostName } from '../format.js';
import { Overview } from '../overview.js';
import { Icon } from './icon.js';

interface Props {
  label: string;
  /** The parameter of the address that it sets. */
  name: string;
  options: string[][];
  /** The parameters that lose their meaning when it changes. */
  clears: Record<string, undefined>;
}

export function Filter({ label, name, options, clears }: Props) {
  const { params, refine } = useAddress();
  const value = params[name] ?? '';
  // A bookmark may name what is no longer on offer.
  const all = options.some(([offered]) => offered === value) ? options : [...options, [value, value]];
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => refine({ ...clears, [name]: currentTarget.value })}
    >
      {all.map(([offered, text]) => (
        <option key={offered} value={offered}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function HostFilter({ clears }: Pick<Props, 'clears'>) {
  const hosts = useContext(Overview).data?.hosts ?? [];
  const options = [['', 'All hosts'], ...hosts.map((host) => [host, hostName(host)])];
  return <Filter label="Host" name="host" options={options} clears={clears} />;
}

export const SearchField = (input: InputHTMLAttributes) => (
  <label class="search">
    <Icon name="memory" />
    <input type="search" {...input} />
    <kbd>/</kbd>
  </label>
);
