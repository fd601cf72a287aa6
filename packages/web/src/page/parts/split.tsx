import type { ComponentChildren } from 'preact';
import { Link } from 'wouter-preact';
import { Icon } from './icon.js';

interface Props {
  label: string;
  list: ComponentChildren;
  /** The address of the list alone, if the user has opened something. A phone shows one pane at a time. */
  back?: string;
  /** The address of what is open, if that is only "the latest" so far. */
  address?: string;
  children: ComponentChildren;
}

export const Split = ({ label, list, back, address, children }: Props) => (
  <div class={back ? 'split opened' : 'split'}>
    <section class="list" aria-label={label}>
      {list}
    </section>
    <div class="detail" data-address={address}>
      {back && (
        <Link class="back" href={back}>
          <Icon name="back" /> {label}
        </Link>
      )}
      {children}
    </div>
  </div>
);

export const Row = (props: { href: string; isOpen: boolean; children: ComponentChildren }) => (
  <li>
    <Link class="row" href={props.href} aria-current={props.isOpen}>
      {props.children}
    </Link>
  </li>
);
