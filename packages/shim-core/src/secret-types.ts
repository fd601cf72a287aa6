/** No secret is longer, so a cut this far from one cannot have split it. */
export const MAX_SECRET_CHARS = 2048;

/** What a pattern matched, with the start of its line and the text that follows. Both are cut to a bounded length. */
export interface Sighting {
  before: string;
  match: string;
  after: string;
}

/** A secret, and its offset from the end of the match. */
export interface Found {
  offset: number;
  secret: string;
}

export interface SecretPattern {
  /** Text that holds none of these, in any case, cannot match. Most patterns are then never compiled. */
  hints: string[];
  /** Matches the secret, or ends with it as the group `secret`, or leads to it. Every repeat is bounded or anchored. */
  source: string;
  ignoreCase?: boolean;
  /** Rules out a match that only looks like a secret. `lead` is the part of the match before it. */
  confirm?: (secret: string, lead: string) => boolean;
  /** For a pattern that matches only what leads to a secret, this reads the secret from the text after it. */
  follow?: (sighting: Sighting) => Found | undefined;
}
