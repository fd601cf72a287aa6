/** How far one transcript has been read. */
export class Reading {
  /** How often each text has been said, by fingerprint. */
  private readonly said = new Map<string, number>();
  /** The prompt that the next reply answers. */
  prompt?: { id: string; session: string; at: number; isByText: boolean };
  /** A prompt of the running turn was withheld or forgotten, and the reply would give it away. */
  isTurnBarred = false;
  /** The conversation's title was made from a prompt that has been removed. */
  lacksTitle?: boolean;

  /** Some of it was withheld or forgotten. */
  hasGaps = false;
  beganAt?: number;
  /** The ids that its prompts are stored under, where those are not the transcript's. */
  readonly storedIds = new Map<string, string>();

  /** Counts one more saying of a text, and gives which it is. */
  count(fingerprint: string): number {
    const nth = (this.said.get(fingerprint) ?? 0) + 1;
    this.said.set(fingerprint, nth);
    return nth;
  }
}
