// The sounds of a race, made with Web Audio so that there are no files to fetch.

const RATE = 22050; // Hooves and a distant crowd have nothing above 11 kHz.
const OVERLAP = 0.5; // Seconds of a loop's end that are laid over its start, to hide the join.
// A finger's pointerdown does not count as a gesture, and Safari waits for its touchend.
const GESTURES = ["pointerdown", "pointerup", "touchend", "keydown"];

const levels = { hooves: 0, crowd: 0 };
let on = false;
let context, output, effects, hiss, loops;

const between = (low, high) => low + Math.random() * (high - low);
const wander = (steps, low, high) => Float32Array.from({ length: steps }, () => between(low, high));
const clamped = (level) => Math.min(Math.max(level || 0, 0), 1);
const chain = (...nodes) => nodes.reduce((from, to) => from.connect(to));
const volume = (audio, gain) => new GainNode(audio, { gain });
const filter = (audio, type, frequency, Q = 0.7) => new BiquadFilterNode(audio, { type, frequency, Q });

function samples(seconds, fill) {
  const buffer = new AudioBuffer({ length: Math.round(seconds * RATE), sampleRate: RATE });
  fill(buffer.getChannelData(0));
  return buffer;
}

function play(audio, buffer, { loop = false, at = 0, from = 0 } = {}) {
  const source = new AudioBufferSourceNode(audio, { buffer, loop });
  source.start(at, from);
  return source;
}

// An offline context does the heavy work on a thread of its own.
async function renderLoop(seconds, build) {
  // An empty render hands the thread back to the page. A timer would wait a second in a hidden tab.
  await new OfflineAudioContext(1, 1, RATE).startRendering();
  const audio = new OfflineAudioContext(1, (seconds + OVERLAP) * RATE, RATE);
  build(audio, seconds);
  const whole = (await audio.startRendering()).getChannelData(0);
  return samples(seconds, (loop) => {
    loop.set(whole.subarray(0, loop.length));
    for (let at = loop.length; at < whole.length; at++) loop[at - loop.length] += whole[at];
  });
}

// A gallop is four quick beats and a moment in the air. Each horse has its own pace, so they drift in and out of step.
function gallop(audio, seconds) {
  const beats = samples(seconds, (track) => {
    for (const [strides, nearness] of [[14, 1], [13, 0.6], [15, 0.45], [14, 0.3], [16, 0.25]]) {
      const offset = Math.random();
      for (let stride = 0; stride < strides; stride++) {
        for (const [phase, weight] of [[0, 0.6], [0.17, 0.75], [0.31, 0.65], [0.5, 1]]) {
          const at = (stride + offset + phase + between(0, 0.025)) / strides;
          track[Math.floor(at * track.length) % track.length] += nearness * weight * between(0.75, 1);
        }
      }
    }
  });
  // A thud, a knock that a phone's speaker can carry, and a spray of dirt.
  const hoof = samples(0.12, (wave) => {
    for (let at = 0; at < wave.length; at++) {
      const time = at / RATE;
      const ring = (pitch, decay) => Math.sin(2 * Math.PI * pitch * time) * Math.exp(-decay * time);
      wave[at] = 0.3 * ring(82, 42) + 0.2 * ring(190, 75) + 0.14 * ring(440, 130) + between(-0.16, 0.16) * Math.exp(-55 * time);
    }
  });
  const strike = new ConvolverNode(audio, { buffer: hoof, disableNormalization: true });
  chain(play(audio, beats), strike, filter(audio, "lowpass", 1900), audio.destination);
}

// Noise alone sounds like surf. Voices that wander in pitch and come and go make it people.
function voices(audio, seconds, { pitch, vowel, syllables }) {
  const length = seconds + OVERLAP;
  const throats = volume(audio, 1);
  for (let count = 0; count < 12; count++) {
    const [voice, breath] = [new OscillatorNode(audio, { type: "sawtooth" }), volume(audio, 0)];
    const [own, steps] = [pitch * between(1, 2.2), Math.round(length * syllables * between(0.7, 1.3))];
    voice.frequency.setValueCurveAtTime(wander(steps, own * 0.8, own * 1.25), 0, length);
    breath.gain.setValueCurveAtTime(wander(steps, -0.06, 0.16).map((gain) => Math.max(gain, 0)), 0, length);
    chain(voice, breath, throats);
    voice.start();
  }
  chain(play(audio, hiss, { loop: true, from: Math.random() }), volume(audio, 0.6), throats);
  const ends = volume(audio, 0);
  const rise = Float32Array.from({ length: 17 }, (_, step) => Math.sin((step / 32) * Math.PI));
  ends.gain.setValueCurveAtTime(rise, 0, OVERLAP);
  ends.gain.setValueCurveAtTime(rise.slice().reverse(), seconds, OVERLAP);
  for (const [frequency, gain] of vowel) chain(throats, filter(audio, "bandpass", frequency, 2.2), volume(audio, gain), ends);
  chain(ends, filter(audio, "lowpass", 3200), audio.destination);
}

const murmur = (audio, seconds) => voices(audio, seconds, { pitch: 105, vowel: [[380, 1], [900, 0.45]], syllables: 6 });
const roar = (audio, seconds) => voices(audio, seconds, { pitch: 210, vowel: [[720, 1], [1250, 0.8], [2600, 0.25]], syllables: 2 });

async function startLoops() {
  // One at a time, and of different lengths, so that the page never stalls and the mix is slow to repeat.
  for (const [name, seconds, build] of [["hooves", 6, gallop], ["murmur", 7, murmur], ["roar", 5, roar]]) {
    chain(play(context, await renderLoop(seconds, build), { loop: true }), loops[name]);
  }
}

function followLevels() {
  if (!on) return;
  const glide = (name, gain, lag) => loops[name].gain.setTargetAtTime(gain, context.currentTime, lag);
  glide("hooves", 0.9 * levels.hooves, 0.12);
  glide("murmur", 0.6 * Math.sqrt(levels.crowd), 0.4);
  glide("roar", 0.85 * levels.crowd ** 2, 0.4);
}

function resume() {
  if (on) context.resume().catch(() => {});
}

export function turnOn() {
  if (!context) {
    context = new AudioContext();
    // Whatever sounds at once, the sum must not clip.
    output = new DynamicsCompressorNode(context, { threshold: -9, knee: 6, ratio: 20, attack: 0.002, release: 0.2 });
    chain(output, volume(context, 0.75), context.destination);
    hiss = samples(2, (wave) => {
      for (let at = 0; at < wave.length; at++) wave[at] = Math.random() * 2 - 1;
    });
    loops = { hooves: volume(context, 0), murmur: volume(context, 0), roar: volume(context, 0) };
    for (const loop of Object.values(loops)) loop.connect(output);
    for (const gesture of GESTURES) addEventListener(gesture, resume, { capture: true, passive: true });
    startLoops();
  }
  if (!on) chain((effects = volume(context, 1)), output);
  on = true;
  followLevels();
  resume();
}

export function turnOff() {
  if (!on) return;
  on = false;
  // Otherwise the rest of a fanfare, or the old levels, would be heard at the next turnOn.
  effects.disconnect();
  for (const { gain } of Object.values(loops)) gain.cancelScheduledValues(0).setValueAtTime(0, context.currentTime);
  context.suspend();
}

export function setHooves(level) {
  if (levels.hooves === clamped(level)) return;
  levels.hooves = clamped(level);
  followLevels();
}

export function setCrowd(level) {
  if (levels.crowd === clamped(level)) return;
  levels.crowd = clamped(level);
  followLevels();
}

// Sounds asked for while the browser waits for a gesture are dropped, or they would all come at the first tap.
function effect(sound) {
  if (on && (context.state === "running" || navigator.userActivation?.isActive)) sound(context.currentTime + 0.02);
}

function shape(source, { at, peak, attack = 0.003, hold = 0, fade }, ...filters) {
  const envelope = volume(context, 0);
  const end = at + attack + hold + fade;
  envelope.gain.setValueAtTime(0, at).linearRampToValueAtTime(peak, at + attack);
  envelope.gain.setValueAtTime(peak, at + attack + hold).exponentialRampToValueAtTime(0.0001, end);
  chain(source, ...filters, envelope, effects);
  source.stop(end);
  return source;
}

function tone(type, frequency, envelope, ...filters) {
  const source = new OscillatorNode(context, { type, frequency });
  source.start(envelope.at);
  return shape(source, envelope, ...filters);
}

function noise(envelope, ...filters) {
  return shape(play(context, hiss, { loop: true, at: envelope.at, from: Math.random() }), envelope, ...filters);
}

export function pip() {
  effect((at) => tone("sine", 880, { at, peak: 0.3, attack: 0.006, hold: 0.1, fade: 0.08 }));
}

export function bell() {
  effect((at) => {
    // An electric bell: a hammer strikes 20 times a second, and the overtones are out of tune with each other.
    for (const [pitch, peak] of [[1180, 0.16], [1930, 0.1], [2870, 0.07], [4310, 0.03]]) {
      const hammer = volume(context, 1);
      for (let blow = 0; blow < 22; blow++) hammer.gain.setTargetAtTime(1, at + blow / 20, 0.001).setTargetAtTime(0.35, at + blow / 20 + 0.005, 0.02);
      tone("sine", pitch, { at, peak, hold: 1.1, fade: 1.2 }, hammer);
    }
    // The gates do not quite open together.
    tone("sine", 95, { at, peak: 0.35, fade: 0.35 });
    for (const [late, pitch] of [[0, 420], [0.035, 760], [0.08, 560]]) {
      noise({ at: at + late, peak: 0.9, fade: 0.4 }, filter(context, "bandpass", pitch, 3));
    }
  });
}

export function gasp() {
  effect((at) => {
    // A sharp breath in, and then an "ooh" that sinks.
    noise({ at, peak: 0.35, attack: 0.12, fade: 0.5 }, filter(context, "bandpass", 1500, 1.4));
    const ooh = { at: at + 0.15, attack: 0.18, hold: 0.3, fade: 1.3 };
    noise({ ...ooh, peak: 0.6 }, filter(context, "bandpass", 520, 2.5));
    for (let count = 0; count < 10; count++) {
      const [pitch, start] = [between(170, 400), ooh.at + between(0, 0.12)];
      const voice = tone("sawtooth", pitch, { ...ooh, at: start, peak: 0.07 }, filter(context, "bandpass", 520, 2));
      voice.frequency.setValueAtTime(pitch, start).linearRampToValueAtTime(pitch * 1.15, start + 0.2);
      voice.frequency.linearRampToValueAtTime(pitch * 0.7, start + 1.3);
    }
  });
}

export function shutter() {
  effect((at) => {
    noise({ at, peak: 0.7, attack: 0.001, fade: 0.06 }, filter(context, "bandpass", 3400, 1));
    noise({ at: at + 0.085, peak: 0.7, attack: 0.001, fade: 0.11 }, filter(context, "bandpass", 1900, 1));
  });
}

// Each step is its length in beats, and then its notes in semitones from middle C.
const FLOURISH = [[1, 7], [1, 12], [1, 14], [3, 16, 12, 7], [1, 14], [1, 12], [1, 14], [2, 17, 12, 9], [2, 14, 11, 7], [8, 19, 16, 12, 0]];
const BEAT = 0.115;

export function fanfare() {
  effect((at) => {
    for (const [beats, ...notes] of FLOURISH) {
      const hold = beats * BEAT - 0.06;
      for (const note of notes) {
        const pitch = 261.63 * 2 ** (note / 12);
        // Brass starts a little flat and dull, and brightens as the note is blown.
        const horn = filter(context, "lowpass", pitch, 2);
        horn.frequency.setTargetAtTime(pitch * 6, at, 0.025).setTargetAtTime(pitch * 3.5, at + 0.08, 0.2);
        const envelope = { at, peak: 0.2 / Math.sqrt(notes.length), attack: 0.025, hold, fade: beats > 3 ? 0.9 : 0.14 };
        tone("sawtooth", pitch, envelope, horn).detune.setValueAtTime(-45, at).linearRampToValueAtTime(between(-5, 5), at + 0.04);
      }
      at += beats * BEAT;
    }
  });
}
