"""The scene's sounds, measured where they would leave for the speakers."""

from pathlib import Path

SOUND = Path(__file__).parents[2] / "static" / "js" / "scene" / "sound.js"

# Puts an analyser in the speakers' place. It keeps the last 0.7 s, so a slow machine misses nothing.
LISTEN = """async (source) => {
    window.contexts = [];
    window.AudioContext = class extends AudioContext {
        constructor() {
            super();
            contexts.push(this);
            this.tap = new AnalyserNode(this, { fftSize: 32768 });
            this.tap.connect(super.destination);
        }
        get destination() { return this.tap; }
    };
    window.sound = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    window.effects = ["pip", "bell", "gasp", "shutter", "fanfare"];
    window.peak = () => {
        const wave = new Float32Array(32768);
        contexts[0].tap.getFloatTimeDomainData(wave);
        return wave.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    };
    window.peakOver = async (seconds) => {
        let most = 0;
        for (const end = contexts[0].currentTime + seconds; contexts[0].currentTime < end; ) {
            await new Promise((wake) => setTimeout(wake, 50));
            most = Math.max(most, peak());
        }
        return most;
    };
}"""
EVERY_EFFECT = "effects.forEach((name) => sound[name]())"


def test_it_is_heard_only_while_on_and_never_clips(browser):
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.message))
        page.evaluate(LISTEN, SOUND.read_text(encoding="utf-8"))
        assert set(page.evaluate("Object.keys(sound)")) == {
            *("turnOn", "turnOff", "setHooves", "setCrowd", *page.evaluate("effects"))
        }
        page.evaluate(f"sound.turnOff(); sound.setHooves(1); {EVERY_EFFECT}")
        assert page.evaluate("contexts.length") == 0

        page.evaluate("sound.turnOn(); sound.turnOn()")
        page.wait_for_function("peak() > 0.1")
        page.evaluate("sound.setHooves(0)")
        page.wait_for_function("peak() < 0.005")
        page.evaluate("sound.setCrowd(1)")
        page.wait_for_function("peak() > 0.2")
        assert 0.4 < page.evaluate(f"sound.setHooves(9); {EVERY_EFFECT}; peakOver(0.8)") < 1

        page.evaluate(f"sound.turnOff(); sound.setHooves(0); sound.setCrowd(NaN); {EVERY_EFFECT}")
        page.wait_for_function("contexts[0].state === 'suspended'")
        # The fanfare that was cut short is not taken up again.
        page.evaluate("sound.turnOn(); peakOver(0.9)")
        assert page.evaluate("peak()") < 0.001
        page.evaluate("sound.pip()")
        page.wait_for_function("peak() > 0.1")
        assert (page.evaluate("contexts.length"), faults) == (1, [])
