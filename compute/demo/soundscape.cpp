#include "compute/demo/soundscape.h"

#include "compute/demo/courtyard.h"
#include "compute/demo/motion.h"

namespace seamline::demo {
namespace {

constexpr int kSamples = kSampleRate / kFrameRate * kLoopFrames;
constexpr float kSampleSeconds = 1.F / kSampleRate;

int samples_in(float seconds) {
  return static_cast<int>(std::lround(seconds * kSampleRate));
}

/// What passes the end of the loop comes round to its start.
struct Mix {
  vec3 right_ear;
  std::vector<vec2> samples = std::vector<vec2>(kSamples, vec2(0));

  /// `wave` is called with each sample's seconds since `start`, in order.
  template <class Wave>
  void add(vec3 position, float start, float seconds, Wave wave) {
    const float side = 0.7F * dot(normalize(position - kRigCentre), right_ear);
    const vec2 pan = sqrt(vec2(1 - side, 1 + side) / 2.F);
    const int first = samples_in(start);
    for (int i = 0, count = samples_in(seconds); i < count; ++i) {
      samples[(first + i) % kSamples] += pan * wave(static_cast<float>(i) * kSampleSeconds);
    }
  }
};

/// A struck tone that rises by `glide` of its pitch each second, and is 60 dB down after `seconds`.
void add_tone(Mix& mix, vec3 position, float start, float seconds, float level, float hertz,
              float glide = 0) {
  mix.add(position, start, seconds, [=](float t) {
    return level * ease(0, 0.001F, t) * std::exp(-6.9F * t / seconds) *
           std::sin(kTurn * fraction(hertz * t * (1 + glide * t / 2)));
  });
}

/// Splashing is a hiss under a crowd of ringing bubbles.
void add_fountain(Mix& mix) {
  Random random(3);
  for (const float x : {-1.2F, 1.2F}) {
    float bright = 0;
    float dull = 0;
    mix.add(kFountain + vec3(x, 0, 0), 0, kLoopSeconds, [&](float) {
      bright += 0.4F * (random.between(-1, 1) - bright);
      dull += 0.06F * (bright - dull);
      return 0.025F * (bright - dull);
    });
  }
  for (int i = 0; i < 900; ++i) {
    const vec3 position = kFountain + kBasinRadius * random.direction();
    const float start = random.between(0, kLoopSeconds);
    const float hertz = 550 * std::exp2(random.between(0, 2.8F));
    const float strength = random.between(0.3F, 1);
    add_tone(mix, position, start, 55 / hertz, 0.035F * strength * strength * strength, hertz, hertz / 110);
  }
}

void add_bounces(Mix& mix) {
  // Each is hertz, level and seconds: the skin's thump and slap, and the ring of the air inside.
  constexpr std::array<vec3, 5> kModes{{{105, 0.36F, 0.17F},
                                        {230, 0.16F, 0.1F},
                                        {600, 0.05F, 0.3F},
                                        {965, 0.03F, 0.22F},
                                        {2300, 0.1F, 0.012F}}};
  for (const float time : kBounceSeconds) {
    for (const vec3 mode : kModes) add_tone(mix, ball_centre(time), time, mode.z, mode.y, mode.x);
  }
}

void add_bell(Mix& mix) {
  // Hum, prime, tierce, quint, nominal and two above, as a ratio, a level and seconds.
  constexpr std::array<vec3, 7> kPartials{{{0.5F, 0.5F, 7},
                                           {1, 0.6F, 5},
                                           {1.19F, 0.7F, 4},
                                           {1.5F, 0.2F, 2},
                                           {2, 1, 3},
                                           {3.01F, 0.4F, 1.4F},
                                           {4.17F, 0.25F, 0.8F}}};
  for (const float time : kBellSeconds) {
    for (const vec3 partial : kPartials) {
      add_tone(mix, kBellPivot, time, partial.z, 0.05F * partial.y, 392 * partial.x);
    }
  }
}

void add_birds(Mix& mix) {
  Random random(4);
  for (const float song : {1.45F, 2.3F, 3.9F}) {
    const vec3 perch = kCourtCentre + 7.F * random.direction();
    const float hertz = random.between(3100, 4300);
    float start = song;
    for (int i = 0; i < 5; ++i) {
      const float seconds = random.between(0.04F, 0.1F);
      const float glide = random.between(-0.35F, 0.25F) / seconds;
      mix.add(perch, start, seconds, [=](float t) {
        const float swell = std::sin(kHalfTurn * t / seconds);
        return 0.03F * swell * swell *
               std::sin(kTurn * hertz * t * (1 + glide * t / 2) + 2 * std::sin(600 * t));
      });
      start += seconds + random.between(0.03F, 0.07F);
    }
  }
}

/// The walls' echoes: ever later, fainter, and from the other side.
void add_echoes(Mix& mix) {
  const std::vector<vec2> dry = mix.samples;
  Random random(5);
  for (int echo = 0; echo < 40; ++echo) {
    const float seconds = random.between(0.03F, 0.6F);
    const float level = 0.16F * std::exp(-6 * seconds);
    const int delay = samples_in(seconds);
    for (int i = 0; i < kSamples; ++i) {
      mix.samples[(i + delay) % kSamples][echo % 2] += level * dry[i][1 - echo % 2];
    }
  }
}

}  // namespace

std::vector<float> soundscape(double yaw_degrees) {
  Mix mix{heading(kTurn * static_cast<float>(yaw_degrees + 90) / 360)};
  add_fountain(mix);
  add_bounces(mix);
  add_bell(mix);
  add_birds(mix);
  add_echoes(mix);
  std::vector<float> interleaved;
  for (const vec2 sample : mix.samples) interleaved.insert(interleaved.end(), {sample.x, sample.y});
  return interleaved;
}

}  // namespace seamline::demo
