'use strict';

// Loads the page again, and replaces each live part that the server now draws differently.
function keepFresh(seconds) {
  const drawn = new Map([...document.querySelectorAll('[data-live]')].map(part => [part, part.innerHTML]));
  const stale = document.getElementById('stale');
  // A button that is replaced between press and release loses its click.
  let pressed = false;
  addEventListener('pointerdown', () => (pressed = true));
  for (const end of ['pointerup', 'pointercancel', 'pointermove']) {
    addEventListener(end, event => (pressed = event.buttons !== 0));
  }
  const inUse = part => pressed || (!getSelection().isCollapsed && getSelection().containsNode(part, true));

  async function refresh() {
    const response = await fetch(location.href, {signal: AbortSignal.timeout(15000)});
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
    for (const [part, html] of drawn) {
      const next = fresh.getElementById(part.id);
      if (next.innerHTML !== html && !inUse(part)) {
        drawn.set(part, next.innerHTML);
        part.replaceChildren(...next.childNodes);
      }
    }
  }

  async function tick() {
    if (!document.hidden) stale.hidden = await refresh().then(() => true, () => false);
    setTimeout(tick, seconds * 1000);
  }
  setTimeout(tick, seconds * 1000);
}

// The numbered lines lie under the text, and give the editor its height.
function numberLines(editor) {
  const text = editor.querySelector('textarea');
  text.addEventListener('input', () => {
    editor.querySelector('.lines').replaceChildren(...text.value.split('\n').map(() => document.createElement('div')));
    text.scrollTop = 0;
  });
}

const seconds = Number(document.body.dataset.refresh);
if (seconds > 0) keepFresh(seconds);
document.querySelectorAll('.editor').forEach(numberLines);
for (const choice of document.querySelectorAll('[data-submit]')) {
  choice.addEventListener('change', () => choice.form.submit());
}
