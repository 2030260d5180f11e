// Filters one or two planes at a point. Bilinear is the texture unit's. Bicubic is plain loads and
// integer dot products inside an 8-bit plane, and nine texture fetches elsewhere.
#pragma once

#include "kernels/patch.h"

namespace seamline::cuda {

enum class Layout { single, separate, interleaved };

/// The texture's sample centres lie on halves.
template <Layout kLayout>
__device__ __forceinline__ float2 fetch(const kernels::Planes& planes, float x, float y) {
  if constexpr (kLayout == Layout::interleaved) return tex2D<float2>(planes.textures[0], x, y);
  return {tex2D<float>(planes.textures[0], x, y),
          kLayout == Layout::separate ? tex2D<float>(planes.textures[1], x, y) : 0};
}

/// A cubic's two inner weights are positive, so one bilinear fetch serves both.
struct ThreeFetches {
  float at[3], weights[3];

  __device__ __forceinline__ explicit ThreeFetches(float position) {
    const float second = floorf(position);
    float cubic[4];
    kernels::cubic_weights(position - second, cubic);
    weights[0] = cubic[0];
    weights[1] = cubic[1] + cubic[2];
    weights[2] = cubic[3];
    at[0] = second - 0.5F;
    at[1] = second + 0.5F + __fdividef(cubic[2], weights[1]);
    at[2] = second + 2.5F;
  }
};

template <Layout kLayout>
__device__ __noinline__ float2 cubic_by_texture(const kernels::Planes& planes, float x, float y) {
  const ThreeFetches across(x);
  const ThreeFetches down(y);
  float2 sum{};
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    const float2 value = fetch<kLayout>(planes, across.at[i % 3], down.at[i / 3]);
    const float weight = across.weights[i % 3] * down.weights[i / 3];
    sum = {sum.x + value.x * weight, sum.y + value.y * weight};
  }
  return sum;
}

/// Four bytes times four signed 16-bit weights.
__device__ __forceinline__ float dot_bytes(unsigned first_weights, unsigned last_weights, unsigned bytes) {
  int sum = 0;
  asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(first_weights), "r"(bytes));
  asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(last_weights), "r"(bytes));
  return static_cast<float>(sum);
}

template <Layout kLayout>
__device__ __forceinline__ float2 cubic(const kernels::Planes& planes, float x, float y) {
  const float second_x = floorf(x);
  const float second_y = floorf(y);
  const int column = static_cast<int>(second_x) - 1;
  const int line = static_cast<int>(second_y) - 1;
  if (planes.sample_bytes != 1 || column < 0 || line < 0 || column > planes.width - 4 ||
      line > planes.height - 4) {
    return cubic_by_texture<kLayout>(planes, x, y);
  }
  float across[4];
  float down[4];
  kernels::cubic_weights(x - second_x, across);
  kernels::cubic_weights(y - second_y, down);
  constexpr float kUnit = 16384;
  // Adding 1.5 * 2^23 leaves the nearest whole number, signed, in a float's low bits.
  const auto whole = [&](int tap) { return __float_as_uint(across[tap] * kUnit + 12582912.0F); };
  const unsigned first_weights = __byte_perm(whole(0), whole(1), 0x5410);
  const unsigned last_weights = __byte_perm(whole(2), whole(3), 0x5410);

  const unsigned byte = kLayout == Layout::interleaved ? 2 * column : column;
  const auto words = [&](int plane, int tap) {
    return reinterpret_cast<const unsigned*>(
        planes.data[plane] + ((line + tap) * static_cast<unsigned>(planes.strides[0]) + (byte & ~3U)));
  };
  const auto unaligned = [&](const unsigned* from) {
    return __funnelshift_r(__ldg(from), __ldg(from + 1), byte * 8);
  };
  float2 sum{};
#pragma unroll
  for (int tap = 0; tap < 4; ++tap) {
    unsigned first = unaligned(words(0, tap));
    unsigned second = 0;
    if constexpr (kLayout == Layout::separate) second = unaligned(words(1, tap));
    if constexpr (kLayout == Layout::interleaved) {
      const unsigned rest = unaligned(words(0, tap) + 1);
      second = __byte_perm(first, rest, 0x7531);
      first = __byte_perm(first, rest, 0x6420);
    }
    sum.x += dot_bytes(first_weights, last_weights, first) * down[tap];
    if constexpr (kLayout != Layout::single)
      sum.y += dot_bytes(first_weights, last_weights, second) * down[tap];
  }
  return {sum.x * (1 / (255 * kUnit)), sum.y * (1 / (255 * kUnit))};
}

/// Sample centres lie on whole numbers.
template <int kTaps, Layout kLayout>
__device__ __forceinline__ float2 filter(const kernels::Planes& planes, float x, float y) {
  if constexpr (kTaps == 4) return cubic<kLayout>(planes, x, y);
  return fetch<kLayout>(planes, x + 0.5F, y + 0.5F);
}

}  // namespace seamline::cuda
