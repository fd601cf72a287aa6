import { isDeepStrictEqual } from 'node:util';
import { UserError } from '@hive-mind/core';
import { asRecord, isRecord, type JsonObject, MCP_SERVER_NAME } from '@hive-mind/shim-core/internal';
import { JSON_SYNTAX } from '../config/json-syntax.js';
import { TextFile } from '../config/text-file.js';
import type { McpConfig, ServerCommand } from '../mcp-description.js';
import { ourServer } from '../runtime/server-command.js';
import type { Extra } from './extra.js';

export const valueAt = (config: unknown, path: string[]): unknown =>
  path.reduce((value, key) => asRecord(value)[key], config);

const isEmpty = (value: unknown) => value == null || (isRecord(value) && Object.keys(value).length === 0);

/** All but what is at `path`. The keys above that count only if they hold something else. */
function without(config: unknown, [key, ...below]: string[]): unknown {
  if (key === undefined) return undefined;
  if (!isRecord(config)) return config;
  const { [key]: child, ...rest } = config;
  const kept = without(child, below);
  return isEmpty(kept) ? rest : { ...rest, [key]: kept };
}

export const serverEntry = ({ entry }: McpConfig, server: ServerCommand): JsonObject =>
  entry?.(server) ?? { ...server };

/** A file that lists MCP servers. Throws a `UserError` if it does not parse. */
export class ServerList {
  readonly file: TextFile;
  readonly servers: JsonObject;
  private readonly syntax;
  private readonly place: string[];

  constructor(
    private readonly config: McpConfig,
    path: string,
  ) {
    this.file = new TextFile(path);
    this.syntax = config.syntax ?? JSON_SYNTAX;
    this.place = [...config.key, MCP_SERVER_NAME];
    this.servers = asRecord(this.at(this.file.text, config.key));
  }

  get ours() {
    return ourServer(this.servers[MCP_SERVER_NAME]);
  }

  asExtra(server: ServerCommand): Extra {
    const keys = this.config.key.map((_, depth, key) => key.slice(0, depth + 1));
    return {
      file: this.file,
      part: 'our MCP server',
      hasOurs: this.ours !== undefined,
      keys,
      add: (text) => ({
        text: this.add(text, serverEntry(this.config, server)),
        created: keys.filter((key) => this.at(text, key) === undefined),
      }),
      remove: (text, created) =>
        this.remove(
          text,
          keys.filter((key) => created.some((made) => isDeepStrictEqual(made, key))),
        ),
    };
  }

  private at(text: string, path: string[]): unknown {
    return valueAt(this.syntax.parse(text, this.file.path), path);
  }

  private add(text: string, entry: JsonObject): string {
    const present = this.at(text, this.place);
    const ours = ourServer(present);
    // It keeps the user's own changes, such as more tools or a timeout.
    if (ours?.dataDir === ourServer(entry)?.dataDir) return text;
    if (present !== undefined && !ours) {
      throw new UserError(
        `${this.file.path} has a server named "${MCP_SERVER_NAME}" that is not ours, so it was left alone. Rename it to make room for ours.`,
      );
    }
    const edited = this.syntax.insert(this.remove(text, []), this.place, entry);
    if (this.differsOnlyByUs(text, edited) && ourServer(this.at(edited, this.place))) return edited;
    throw new UserError(
      `${this.file.path} cannot be edited safely. Add "${MCP_SERVER_NAME}" to its "${this.config.key.join('.')}" yourself: ${JSON.stringify(entry)}`,
    );
  }

  private remove(text: string, createdKeys: string[][]): string {
    if (!ourServer(this.at(text, this.place))) return text;
    const bare = this.syntax.remove(text, this.place);
    if (!this.differsOnlyByUs(text, bare) || ourServer(this.at(bare, this.place))) {
      throw new UserError(
        `${this.file.path} cannot be edited safely. Remove "${this.place.join('.')}" from it yourself.`,
      );
    }
    return createdKeys.reduceRight((edited, key) => {
      const tidied = isEmpty(this.at(edited, key)) ? this.syntax.remove(edited, key) : edited;
      return this.differsOnlyByUs(edited, tidied) ? tidied : edited;
    }, bare);
  }

  private differsOnlyByUs(before: string, after: string): boolean {
    const theirs = (text: string) => without(this.at(text, []), this.place);
    try {
      return isDeepStrictEqual(theirs(before), theirs(after));
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  }
}
