// Plays the frames that Queuescope has drawn. It knows shapes and text, and nothing of queues.
'use strict';

/**
 * @typedef {{screen: string, width: number, height: number, cutAt: number, settled: number[][], playing?: number[][]}} Panel
 * @typedef {{name: string, reasons: [number, number, string][]}} Job
 * @typedef {object} Run
 * @property {(string | [string, string, number])[]} shapes
 * @property {[string, string?, number?, number[]?][]} styles
 * @property {number[][]} marks
 * @property {Panel[]} panels
 * @property {Job[]} jobs
 * @property {string[]} clocks
 * @property {number} seconds
 * @property {number} speed
 * @typedef {{canvas: HTMLCanvasElement, panel: Panel, left: number, width: number, marks: number[]}} Picture
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @returns {Promise<Run>} */
function readRun() {
  const bytes = Uint8Array.from(atob(element('data').textContent ?? ''), (c) => c.charCodeAt(0));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')),
  ).json();
}

/**
 * Each frame is stored as runs of new marks, and of marks of the frame before.
 * @param {number[][]} frames
 */
function expand(frames) {
  /** @type {number[]} */
  let before = [];
  return frames.map((runs) => {
    const marks = [];
    for (let at = 0; at < runs.length; at += 2) {
      const start = runs[at];
      for (let k = 0; k < runs[at + 1]; k++)
        marks.push(start < 0 ? before[k - 1 - start] : start + k);
    }
    return (before = marks);
  });
}

class Player {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.last = run.clocks.length - 1;
    // After the run's last frame come those in which the last tokens arrive.
    this.end = Math.max(...run.panels.map((panel) => (panel.playing ?? panel.settled).length)) - 1;
    this.position = 0; // In frames, with a fraction.
    this.isPlaying = false;
    this.calm = matchMedia('(prefers-reduced-motion: reduce)');
    this.description = element('reason').textContent || 'Choose a job, to see why it waits.';
    /** @type {Picture[]} */
    this.pictures = [];
    /** @type {Path2D[]} */
    this.paths = [];
    this.tick = 0;
    for (const panel of run.panels) {
      panel.settled = expand(panel.settled);
      panel.playing = panel.playing && expand(panel.playing);
    }
    this.makeControls();
    this.layOut();
    this.setPlaying(!this.calm.matches);
  }

  makeControls() {
    for (const factor of [0.25, 0.5, 1, 2, 4]) {
      const speed = Number((this.run.speed * factor).toPrecision(3));
      element('speed').append(new Option(`${speed}×`, String(speed), false, factor === 1));
    }
    this.run.jobs.forEach((job, index) =>
      element('job').append(new Option(job.name, String(index + 1))),
    );
    element('scrubber').max = String(this.last);
    element('scrubber').oninput = () => {
      this.position = Number(element('scrubber').value);
      this.setPlaying(false);
    };
    element('play').onclick = () => this.setPlaying(!this.isPlaying);
    element('job').onchange = () => this.show();
    addEventListener('resize', () => this.layOut());
    addEventListener('keydown', (event) => {
      if (event.key !== ' ' || event.target !== document.body) return;
      event.preventDefault();
      this.setPlaying(!this.isPlaying);
    });
  }

  layOut() {
    const screen = innerWidth < 640 ? 'narrow' : 'wide';
    const panels = this.run.panels.filter(
      (panel) => panel.screen === 'any' || panel.screen === screen,
    );
    this.pictures = panels.flatMap((panel) => {
      const cut = screen === 'narrow' ? panel.cutAt : 0;
      const lefts = cut > 0 ? [0, cut] : [0];
      return lefts.map((left) => ({
        canvas: document.createElement('canvas'),
        panel,
        left,
        width: cut > 0 ? Math.max(cut, panel.width - cut) : panel.width,
        marks: [],
      }));
    });
    const holder = element('pictures');
    holder.replaceChildren();
    // On a slide, all of it fits without scrolling.
    const main = /** @type {HTMLElement} */ (holder.parentElement);
    const tallness = panels.reduce((sum, panel) => sum + panel.height / panel.width, 0);
    main.style.maxWidth = '';
    for (let pass = 0; pass < 2 && screen === 'wide'; pass++)
      main.style.maxWidth = `${Math.max(640, 24 + (innerHeight - holder.offsetTop - 12) / tallness)}px`;
    for (const picture of this.pictures) {
      holder.append(picture.canvas);
      picture.canvas.width = Math.round(holder.clientWidth * devicePixelRatio);
      picture.canvas.height = Math.round(
        (picture.canvas.width * picture.panel.height) / picture.width,
      );
      picture.canvas.onclick = (event) => this.pick(picture, event);
    }
    this.show();
  }

  /** @param {boolean} plays */
  setPlaying(plays) {
    cancelAnimationFrame(this.tick);
    if (plays && this.position >= this.last) this.position = 0;
    this.isPlaying = plays;
    let then = performance.now();
    const advance = () => {
      const now = performance.now();
      const seconds = (Math.min(now - then, 200) / 1000) * Number(element('speed').value);
      then = now;
      this.position = Math.min(
        this.end,
        this.position + (this.last * seconds) / Math.max(this.run.seconds, 1e-6),
      );
      this.isPlaying = this.position < this.end;
      if (this.isPlaying) this.tick = requestAnimationFrame(advance);
      this.show();
    };
    if (plays) this.tick = requestAnimationFrame(advance);
    this.show();
  }

  show() {
    const frame = Math.min(this.last, Math.floor(this.position));
    element('play').textContent = this.isPlaying
      ? 'Pause'
      : frame === this.last
        ? 'Replay'
        : 'Play';
    element('clock').textContent = this.run.clocks[frame];
    element('scrubber').value = String(frame);
    element('scrubber').setAttribute('aria-valuetext', this.run.clocks[frame]);
    element('reason').textContent = this.reason(frame);
    for (const picture of this.pictures) {
      const { settled, playing } = picture.panel;
      picture.marks =
        this.isPlaying && !this.calm.matches && playing
          ? playing[Math.floor(this.position)]
          : settled[frame];
      this.draw(picture);
    }
  }

  /** @param {number} frame */
  reason(frame) {
    const job = this.run.jobs[Number(element('job').value) - 1];
    if (!job) return this.description;
    const begun = job.reasons.filter(([first]) => first <= frame);
    const [, last, sentence] = begun[begun.length - 1];
    const isBehind =
      frame > last &&
      begun.length < job.reasons.length &&
      this.run.clocks[last] !== this.run.clocks[frame];
    return `${isBehind ? `At ${this.run.clocks[last]}: ` : ''}${job.name}${/^[a-z]/.test(sentence) ? '' : '.'} ${sentence}`;
  }

  /** @param {Picture} picture */
  draw({ canvas, left, width, marks }) {
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    const scale = canvas.width / width;
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.lineJoin = 'round';
    for (const index of marks) {
      const [shapeIndex, styleOrJob, x, y, targetWidth, targetHeight] = this.run.marks[index];
      pen.setTransform(scale, 0, 0, scale, (x - left) * scale, y * scale);
      if (shapeIndex >= 0) {
        this.drawShape(pen, shapeIndex, this.run.styles[styleOrJob]);
      } else if (styleOrJob === Number(element('job').value)) {
        pen.strokeStyle = getComputedStyle(document.body).color;
        pen.lineWidth = 2;
        pen.setLineDash([]);
        pen.strokeRect(0, 0, targetWidth, targetHeight);
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} index
   * @param {Run['styles'][number]} style
   */
  drawShape(pen, index, [fill, stroke, lineWidth = 1, dashes = []]) {
    const shape = this.run.shapes[index];
    pen.fillStyle = fill;
    if (typeof shape !== 'string') {
      const [text, font, width] = shape;
      pen.font = `${font} Inter, system-ui, sans-serif`;
      pen.fillText(text, 0, 0, width); // Another font may be wider.
      return;
    }
    this.paths[index] ??= new Path2D(shape);
    if (fill) pen.fill(this.paths[index]);
    if (!stroke) return;
    pen.strokeStyle = stroke;
    pen.lineWidth = lineWidth;
    pen.setLineDash(dashes);
    pen.stroke(this.paths[index]);
  }

  /**
   * @param {Picture} picture
   * @param {MouseEvent} event
   */
  pick({ canvas, left, width, marks }, event) {
    const scale = width / canvas.clientWidth;
    const [atX, atY] = [left + event.offsetX * scale, event.offsetY * scale];
    const target = marks
      .map((index) => this.run.marks[index])
      .reverse()
      .find(
        ([shape, , x, y, w, h]) =>
          shape < 0 && atX >= x && atX <= x + w && atY >= y && atY <= y + h,
      );
    element('job').value = String(target?.[1] ?? 0);
    this.show();
  }
}

readRun().then((run) => new Player(run));
