// A seeded random walk over the page's actions. After each, no text may be lost and no control out of step.

import { expect, kubeadm, linkTo, type Playground, test } from "./fixtures";
import type { Site } from "./site";

const SEEDS = process.env.KUBEARGS_WALKS?.split(",").map(Number) ?? [1, 2, 3];
const STEPS = 45;

interface Shown {
  tabs: string[];
  tab: string;
  text: string;
  secondText: string | null;
  version: string;
  ip: string;
}

class Walk {
  /** What each history entry showed when it was left, as the browser orders them. */
  entries: Shown[] = [];
  at = 0;
  /** Each is in a text that the user wrote. */
  markers: string[] = [];
  /** What the page showed when the link in the address bar was made or opened. */
  links = new Map<string, string>();

  constructor(
    readonly app: Playground,
    readonly site: Site,
    private seed: number,
  ) {}

  below(limit: number) {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * limit);
  }

  pick<T>(items: T[]) {
    return items[this.below(items.length)] as T;
  }

  marker() {
    this.markers.push(`mark${this.markers.length}x`);
    return `# ${this.markers.at(-1)}`;
  }

  config() {
    const body = this.pick([
      kubeadm(`scheduler:\n  extraArgs:\n  - {name: v, value: "\${LEVEL}"}\nclustername: a\n`),
      "nodes:\n- {address: 192.0.2.1, user: a, role: [controlplane, etcd]}\n- {address: 192.0.2.2, user: a, role: [worker]}\n",
      "kube-proxy --v=3\n",
    ]);
    return `${this.marker()}\n${body}`;
  }

  async shown(): Promise<Shown> {
    const { app } = this;
    await app.checked();
    return {
      tabs: await app.tabs.allTextContents(),
      tab: (await app.page.getByRole("tab", { selected: true }).textContent()) ?? "",
      text: await app.text(),
      secondText: (await app.secondEditor.count()) ? await app.text(app.secondEditor) : null,
      version: await app.version.inputValue(),
      ip: await app.page.getByLabel("IP address").inputValue(),
    };
  }

  entryId() {
    return this.app.page.evaluate(() => history.state);
  }

  async step() {
    const [before, id] = [await this.shown(), await this.entryId()];
    this.entries[this.at] = before;
    const [name, act] = this.pick(Object.entries(ACTIONS));
    await test.step(name, async () => {
      await act(this, before);
      await this.app.checked();
      if (name !== "back" && name !== "forward" && (await this.entryId()) !== id)
        this.entries.length = ++this.at;
      await expectInStep(this);
    });
  }

  async move(by: number) {
    const expected = this.entries[this.at + by];
    if (!expected) return;
    this.at += by;
    await (by < 0 ? this.app.page.goBack() : this.app.page.goForward());
    await expect.poll(() => this.shown()).toEqual(expected);
  }

  async clickIfShown(name: string | RegExp) {
    if (await this.app.button(name).count()) await this.app.button(name).first().click();
  }
}

async function typeAtTop({ app }: Walk, line: string, editor = app.editor) {
  await editor.press("ControlOrMeta+Home");
  await app.page.keyboard.insertText(`${line}\n`);
}

const ACTIONS: Record<string, (walk: Walk, before: Shown) => Promise<unknown>> = {
  type: (walk) => typeAtTop(walk, walk.marker()),
  "break or mend": async (walk, { text }) => {
    if (!text.startsWith("[\n")) return typeAtTop(walk, "[");
    for (const key of ["ControlOrMeta+Home", "Delete", "Delete"]) await walk.app.editor.press(key);
  },
  paste: (walk) => walk.app.paste(walk.config()),
  "type on the second side": async (walk, { secondText }) =>
    secondText === null || typeAtTop(walk, walk.marker(), walk.app.secondEditor),
  compare: ({ app }) => app.button("Compare").click(),
  "add a file": ({ app }) => app.button("New file").click(),
  "show a file": (walk, { tabs }) => walk.app.tab(walk.pick(tabs)).click(),
  "remove a file": (walk) => walk.clickIfShown(/^Remove /),
  open: async (walk) => {
    const text = walk.config();
    await walk.app.openFiles({ [walk.pick(["a.yaml", "b.txt"])]: text });
    await walk.app.expectText(text);
  },
  example: (walk) =>
    walk.app.choose("Examples", walk.pick([/plain text/, /overrides a flag/, /manual edit/, /^kind:/])),
  link: async (walk) => {
    const text = `kubelet --v=${walk.below(1000)}`;
    await walk.app.page.goto(linkTo(walk.site, text));
    await walk.app.expectText(text);
    walk.links.set(walk.app.page.url(), content(await walk.shown()));
  },
  share: async (walk, before) => walk.links.set(await walk.app.share(), content(before)),
  version: (walk) => walk.app.version.selectOption(walk.pick(["", "1.31.4", "1.33.4", "1.36"])),
  "node IP": async (walk) => {
    await walk.app.menu("Node").click();
    await walk.app.page.getByLabel("IP address").fill(walk.pick(["", "banana", "192.0.2.77"]));
    await walk.app.page.keyboard.press("Escape");
  },
  node: async (walk) => {
    const count = await walk.app.node.locator("option").count();
    if (count) await walk.app.node.selectOption({ index: walk.below(count) });
  },
  "go to a flag": async (walk) => {
    const rows = await walk.app.flags.locator("button.row").all();
    if (rows.length) await walk.pick(rows).click();
  },
  undo: (walk) => walk.clickIfShown("Undo"),
  back: (walk) => walk.move(-1),
  forward: (walk) => walk.move(1),
  reload: async (walk, before) => {
    await walk.app.page.reload();
    expect(await walk.shown()).toEqual(before);
  },
};

function content({ tabs, secondText, version, ip }: Shown) {
  return JSON.stringify({ tabs, isComparing: secondText !== null, version, ip: ip.replace("banana", "") });
}

/** Checks what the controls show against the page's own worker, asked anew with the values that they show. */
async function expectInStep(walk: Walk) {
  const { app } = walk;
  const shown = await walk.shown();
  if (app.page.url().includes("#")) expect(walk.links.get(app.page.url())).toBe(content(shown));

  const stored = await app.page.evaluate(() => {
    dispatchEvent(new Event("pagehide"));
    return sessionStorage.getItem("kubeargs.draft.v2") ?? sessionStorage.getItem("kubeargs.draft.v1");
  });
  const { snapshot } = JSON.parse(stored ?? "");
  const files = [snapshot, ...(snapshot.other_files ?? [])];
  expect(files.map(({ name }) => name)).toEqual(shown.tabs);
  expect(files.find(({ name }) => name === shown.tab).text).toBe(shown.text);

  const chosen = {
    kubernetes_version: shown.version || null,
    node_ip: /^\d/.test(shown.ip) ? shown.ip : null,
  };
  const report = await app.page.evaluate(
    (input) =>
      new Promise<string>((answered) => {
        // biome-ignore lint/suspicious/noExplicitAny: the page's globals have no types here
        const page = globalThis as any;
        page.walkWorker ??= page.kubeargsHost.startWorker();
        page.walkWorker.onmessage = ({ data }) => answered(data);
        page.walkWorker.postMessage(JSON.stringify(["Analyze", input]));
      }),
    { ...snapshot, options: { ...snapshot.options, ...chosen } },
  );
  const { commands, diagnostics, unreadable } = JSON.parse(report);
  if (files.some(({ text }) => text.trim()))
    await expect(app.problems.locator(".problem")).toHaveCount(diagnostics.length);
  if (shown.secondText !== null) return;
  const args = await app.flags.locator(".flag:not(.dropped) .arg").allTextContents();
  if (unreadable) {
    if (args.length) await expect(app.flags).toContainText(/Out of date|Incomplete/);
  } else if (commands.length === 0) {
    expect(args).toEqual([]);
  } else {
    const [node, tab] = [
      await app.node.locator("option:checked").textContent(),
      await app.component.textContent(),
    ];
    const command = commands.find(
      (one) => one.node_title === node && one.component.endsWith(tab?.split(" ")[0]),
    );
    expect(args).toEqual(command.args);
  }
}

/** Restores each entry of the Earlier menu in turn, and reads every tab. */
async function reachableText({ app }: Walk) {
  let text = "";
  const read = async () => {
    for (const tab of await app.tabs.all()) {
      await tab.click();
      text += await app.text();
    }
    if (!(await app.secondEditor.count())) await app.button("Compare").click();
    text += await app.text(app.secondEditor);
  };
  await read();
  const items = app.page.locator(".menu", { hasText: /^Earlier/ }).locator(".menu-item");
  await app.choose("Examples", /Terraform/);
  const count = await items.count();
  for (let done = 0; done < count; done++) {
    // The one that was just restored is still the last, and moves to the top when it is left.
    await app.menu("Earlier").click();
    await items.nth(done === 0 ? -1 : -2).click();
    await read();
  }
  return text;
}

for (const seed of SEEDS) {
  test(`random walk ${seed}`, async ({ app, site }) => {
    test.setTimeout(240_000);
    const walk = new Walk(app, site, Math.imul(seed, 2654435761));
    for (let step = 0; step < STEPS; step++) await walk.step();
    await app.page.reload();
    await app.checked();
    const text = await reachableText(walk);
    expect(walk.markers.length).toBeGreaterThan(2);
    expect(walk.markers.filter((marker) => !text.includes(marker))).toEqual([]);
  });
}
