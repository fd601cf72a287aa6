/** The files that a patch in the `*** Begin Patch` format touches. */
export function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, file = '']) =>
    file.trim(),
  );
}
