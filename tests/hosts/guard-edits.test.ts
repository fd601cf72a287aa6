import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, codex, drive, gemini, hermes, hookLog, opencode, putOnPath } from './drivers';
import { startModel } from './mock-model';

const ADVICE = 'This edit touches what another peer has locked';

it.each([claudeCode, codex, gemini, opencode, hermes])(
  'tells the model of the real $id about a lock on the file that it edits',
  async (driver) => {
    const [model, shop] = [await startModel(), box.repo('shop')];
    putOnPath(driver);
    driver.configure?.(model);
    expect(box.command('hive-mind', ['install', driver.id, '--guard-edits']).code).toBe(0);
    await driver.approve?.(model, shop);
    expect(box.command('hive-mind', ['verify', driver.id]).code).toBe(0);

    async function edit() {
      await drive(driver, model, shop, driver.ask('Write the cart.'), [
        driver.work(shop)[0],
        { say: 'Done.' },
      ]);
      // Hermes goes on to ask the model to check its edit.
      return model.requests.slice(0, 2).map((request) => request.split(ADVICE).length - 1);
    }
    const lock = (file) => box.cli(['lock', 'acquire', file, '--peer', 'walrus'], { cwd: shop });
    lock('cart.js');
    expect(await edit()).toEqual([0, 1]);
    // It warns, and does not block.
    expect(box.read('shop/cart.js')).toContain('total');
    expect(hookLog(driver.id).filter(({ level }) => level > 30)).toEqual([]);

    box.command('hive-mind', ['install', driver.id, '--no-guard-edits']);
    box.git(shop, 'clean', '--force');
    expect(await edit()).toEqual([0, 0]);
  },
);
