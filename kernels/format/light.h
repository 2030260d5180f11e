// Transfer curves, gamuts and tone mapping. In linear light 1 is SDR white and HDR's reference white.
#pragma once

#include "kernels/format/picture.h"

namespace seamline::kernels {

// The CPU's vectors have their own.
SEAMLINE_INLINE float binary_log(float value) {
#ifdef __CUDA_ARCH__
  return __log2f(value);
#else
  return log2f(value);
#endif
}
SEAMLINE_INLINE float binary_exp(float value) {
  return exp2f(value);
}

/// A base below 1e-30 counts as that.
template <class Float>
SEAMLINE_INLINE Float power(const Float& base, float exponent) {
  return binary_exp(binary_log(greater(base, Float(1e-30F))) * exponent);
}

inline constexpr float kReferenceWhiteNits = 203;  // ITU-R BT.2408.
/// The brightest light of HLG's nominal display, and what tone mapping takes to white.
inline constexpr float kPeakLight = 1000 / kReferenceWhiteNits;

/// IEC 61966-2-1, which is how a computer shows SDR and how tools take it to linear light.
struct Srgb {
  static constexpr float kMaxSignal = 8;  ///< Floats may pass white.

  template <class Float>
  static SEAMLINE_INLINE Float light(const Float& signal) {
    return choose(signal > 0.04045F, power((lesser(signal, Float(kMaxSignal)) + 0.055F) * (1 / 1.055F), 2.4F),
                  signal * (1 / 12.92F));
  }
  template <class Float>
  static SEAMLINE_INLINE Float signal(const Float& light) {
    const Float shown = clamped(light, 0, 1);
    return choose(shown > 0.0031308F, power(shown, 1 / 2.4F) * 1.055F - 0.055F, shown * 12.92F);
  }
};

/// ITU-R BT.2100.
struct Pq {
  static constexpr float kM1 = 2610.0F / 16384, kM2 = 2523.0F / 32;
  static constexpr float kC1 = 107.0F / 128, kC2 = 2413.0F / 128, kC3 = 2392.0F / 128;
  static constexpr float kTop = 10000 / kReferenceWhiteNits;

  template <class Float>
  static SEAMLINE_INLINE Float light(const Float& signal) {
    const Float p = power(clamped(signal, 0, 1), 1 / kM2);
    return power((p - kC1) / (kC2 - p * kC3), 1 / kM1) * kTop;
  }
  template <class Float>
  static SEAMLINE_INLINE Float signal(const Float& light) {
    const Float p = power(clamped(light * (1 / kTop), 0, 1), kM1);
    return power((p * kC2 + kC1) / (p * kC3 + 1.0F), kM2);
  }
};

/// ITU-R BT.2100, between the signal and scene light from 0 to 1.
struct Hlg {
  static constexpr float kA = 0.17883277F, kB = 0.28466892F, kC = 0.55991073F;
  static constexpr float kLn2 = 0.69314718F;
  static constexpr float kSystemGamma = 1.2F;

  template <class Float>
  static SEAMLINE_INLINE Float light(const Float& signal) {
    const Float shown = clamped(signal, 0, 1);
    return choose(shown > 0.5F, (binary_exp((shown - kC) * (1 / (kA * kLn2))) + kB) * (1.0F / 12),
                  shown * shown * (1.0F / 3));
  }
  template <class Float>
  static SEAMLINE_INLINE Float signal(const Float& light) {
    const Float shown = clamped(light, 0, 1);
    return choose(shown > 1.0F / 12, binary_log(greater(shown * 12.0F - kB, Float(0.5F))) * (kA * kLn2) + kC,
                  root(shown * 3.0F));
  }
};

template <class Float, class Function>
SEAMLINE_INLINE Vec3<Float> for_channels(const Vec3<Float>& colour, const Function& function) {
  return {function(colour.x), function(colour.y), function(colour.z)};
}

/// With BT.2020's weights, which HLG prescribes and which serve the tone map well enough.
template <class Float>
SEAMLINE_INLINE Float luminance(const Vec3<Float>& light) {
  return light.x * 0.2627F + light.y * 0.678F + light.z * 0.0593F;
}

/// Leaves all below a knee alone, and rolls the rest off so that kPeakLight reaches 1. The three channels
/// are scaled together, which keeps the hue. Highlights above reference white also fade toward white, as
/// they would otherwise look like flat patches of paint.
template <class Float>
SEAMLINE_INLINE Vec3<Float> tone_mapped(const Vec3<Float>& light) {
  constexpr float kKnee = 0.4F, kRoom = 1 - kKnee;
  constexpr float kTop = (kPeakLight - kKnee) / kRoom;
  const Float brightest = greater(greater(light.x, light.y), greater(light.z, Float(kKnee)));
  const Float over = lesser((brightest - kKnee) * (1 / kRoom), Float(kTop));
  const Float mapped = over * (over * (1 / (kTop * kTop)) + 1.0F) / (over + 1.0F) * kRoom + kKnee;
  const Float fade = clamped((luminance(light) - 1.0F) * (1 / (kPeakLight - 1)), 0, 1);
  const Float scale = mapped / brightest;
  return for_channels(light, [&](const Float& channel) {
    const Float own = greater(channel, Float(0.0F)) * scale;
    return own + (mapped - own) * (fade * fade);
  });
}

/// In the order of seamline::Transfer.
enum class Curve { sdr, linear, pq, hlg };

/// Takes pixels through linear light to another curve or gamut, and leaves them as RGB from 0 to 1.
struct Relight {
  bool wanted = false;
  bool tone_map = false;
  Curve from = Curve::sdr, to = Curve::sdr;
  Affine signal_from_pixels, gamut;

  /// Each step is a pass of its own: the passes are short, so a CPU overlaps their long chains.
  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip, Pixels<Strip>& pixels) const {
    using Float = typename Strip::Float;
    using Colour = Vec3<Float>;
    const auto apply = [&](const auto& step) {
      in_turn<4>([&](int i) {
        strip.each([&](int group) {
          pixels.set_colour(i / 2, i % 2, group, step(pixels.colour(i / 2, i % 2, group)));
        });
      });
    };
    const auto decode = [&]<class Law>(Law) {
      apply([](const Colour& signal) {
        return for_channels(signal, [](const Float& x) { return Law::light(x); });
      });
    };
    const auto encode = [&]<class Law>(Law) {
      apply([](const Colour& light) {
        return for_channels(light, [](const Float& x) { return Law::signal(x); });
      });
    };

    apply(signal_from_pixels);
    if (from == Curve::sdr) decode(Srgb{});
    if (from == Curve::pq) decode(Pq{});
    if (from == Curve::hlg) {
      decode(Hlg{});
      apply([](const Colour& scene) {
        return scene * (power(luminance(scene), Hlg::kSystemGamma - 1) * kPeakLight);
      });
    }
    apply(gamut);
    if (tone_map) apply([](const Colour& light) { return tone_mapped(light); });
    if (to == Curve::sdr) encode(Srgb{});
    if (to == Curve::pq) encode(Pq{});
    if (to == Curve::hlg) {
      apply([](const Colour& light) {
        const Colour shown =
            for_channels(light, [](const Float& x) { return clamped(x * (1 / kPeakLight), 0, 1); });
        return shown * power(luminance(shown), 1 / Hlg::kSystemGamma - 1);
      });
      encode(Hlg{});
    }
  }
};

}  // namespace seamline::kernels
