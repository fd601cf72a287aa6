export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly isGone = false,
  ) {
    super(message);
  }
}

export async function request<Result>(path: string, init?: RequestInit): Promise<Result> {
  const response = await fetch(`/api/${path}`, init).catch(() => {
    throw new Error('The console is not running.');
  });
  const body = await response.json();
  if (!response.ok) throw new Refusal(body.error, response.status, body.gone);
  return body;
}
