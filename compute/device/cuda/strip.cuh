// A CUDA thread's strip (kernels/format/strip.h): a few cells, in registers. The threads of a warp lie side
// by side and pass values to one another; those at its ends, within the kernel's reach, write nothing.
#pragma once

#include <concepts>
#include <type_traits>

#include "compute/device/backend.h"
#include "kernels/format/strip.h"

namespace seamline::cuda {

inline constexpr int kWarp = 32;
inline constexpr int kStripsPerBlock = 4;

/// A thread's samples of one row, moved in the widest pieces that their alignment allows.
template <class Sample, int kCount>
struct SampleWords {
  static constexpr int kBytes = kCount * sizeof(Sample);
  static constexpr int kPerWord = 4 / sizeof(Sample);
  static constexpr int kPieceBytes = (kBytes & -kBytes) < 16 ? (kBytes & -kBytes) : 16;
  static constexpr unsigned kWholeBits = 0x4B000000;  // 2^23, whose low bits count in ones.
  using Piece = std::conditional_t<
      kPieceBytes == 16, uint4,
      std::conditional_t<
          kPieceBytes == 8, uint2,
          std::conditional_t<kPieceBytes == 4, unsigned,
                             std::conditional_t<kPieceBytes == 2, std::uint16_t, std::uint8_t>>>>;

  unsigned words[(kBytes + 3) / 4]{};

  __device__ __forceinline__ void load(const std::uint8_t* from) {
    kernels::repeat<kBytes / kPieceBytes>([&](int i) {
      const Piece piece = __ldg(reinterpret_cast<const Piece*>(from) + i);
      if constexpr (kPieceBytes >= 4) {
        memcpy(words + i * kPieceBytes / 4, &piece, kPieceBytes);
      } else {
        words[i * kPieceBytes / 4] |= unsigned{piece} << (i * kPieceBytes % 4 * 8);
      }
    });
  }
  __device__ __forceinline__ void store(std::uint8_t* to) const {
    kernels::repeat<kBytes / kPieceBytes>([&](int i) {
      Piece piece;
      if constexpr (kPieceBytes >= 4) {
        memcpy(&piece, words + i * kPieceBytes / 4, kPieceBytes);
      } else {
        piece = words[i * kPieceBytes / 4] >> (i * kPieceBytes % 4 * 8);
      }
      reinterpret_cast<Piece*>(to)[i] = piece;
    });
  }

  /// The conversion instructions are several times slower than picking bytes and subtracting.
  __device__ __forceinline__ float get(int i) const {
    const unsigned word = words[i / kPerWord], place = i % kPerWord;
    if constexpr (std::is_same_v<Sample, float>) return __uint_as_float(word);
    const unsigned selector = sizeof(Sample) == 1 ? 0x7440 + place : 0x7410 + 0x22 * place;
    return __uint_as_float(__byte_perm(word, kWholeBits, selector)) - __uint_as_float(kWholeBits);
  }
  /// Takes the low bits. A word's samples must be set in order.
  __device__ __forceinline__ void set(int i, unsigned bits) {
    unsigned& word = words[i / kPerWord];
    const unsigned place = i % kPerWord;
    word = place == 0
               ? bits
               : __byte_perm(word, bits, sizeof(Sample) == 2 ? 0x5410 : 0x3210 + ((4 - place) << 4 * place));
  }
};

template <int kCells>
struct Strip {
  using Float = float;
  int y, height, width;
  int first_cell;
  bool inside;  ///< All its pixels lie in the picture.
  bool written;

  template <class Visit>
  __device__ __forceinline__ void each(const Visit& visit) const {
    kernels::repeat<kCells>(visit);
  }

  struct Line : kernels::Samples<float, kCells> {
    __device__ __forceinline__ float beside(int group, int cells) const {
      const int place = (group + cells) & (kCells - 1);
      const int threads = (group + cells - place) / kCells;
      const float value = (*this)[place];
      if (threads == 0) return value;
      return threads > 0 ? __shfl_down_sync(~0U, value, threads) : __shfl_up_sync(~0U, value, -threads);
    }
  };

  template <class Sample, int kCount, kernels::Edge kEdge>
  class Row {
   public:
    __device__ __forceinline__ Row(const Strip& strip, const std::uint8_t* row) {
      if (strip.inside) {
        samples_.load(row + strip.first_cell * kCount * static_cast<int>(sizeof(Sample)));
        return;
      }
      constexpr int kUnits = kEdge == kernels::Edge::repeat_cell ? 1 : 2;
      constexpr int kPerUnit = kCount / kUnits;
      using Bits = std::conditional_t<sizeof(Sample) == 4, unsigned, Sample>;
      kernels::repeat<kCells * kCount>([&](int i) {
        const int unit = kernels::within<kEdge>(strip.first_cell * kUnits + i / kPerUnit, strip.width);
        samples_.set(i, __ldg(reinterpret_cast<const Bits*>(row) + unit * kPerUnit + i % kPerUnit));
      });
    }

    __device__ __forceinline__ kernels::Samples<float, kCount> operator[](int group) const {
      kernels::Samples<float, kCount> cell;
      kernels::repeat<kCount>([&](int i) { cell[i] = samples_.get(group * kCount + i); });
      return cell;
    }

   private:
    SampleWords<Sample, kCells * kCount> samples_;
  };

  template <class Sample, class Cells>
  __device__ __forceinline__ void write(std::uint8_t* row, kernels::Codes codes, const Cells& cells) const {
    constexpr int kCount = decltype(cells(0))::kSize;
    SampleWords<Sample, kCells * kCount> samples;
    const float whole = __uint_as_float(samples.kWholeBits);
    each([&](int group) {
      const auto cell = cells(group);
      kernels::repeat<kCount>([&](int i) {
        const unsigned bits = __float_as_uint(
            std::is_same_v<Sample, float> ? cell[i] : kernels::clamped(cell[i], 0, codes.top) + whole);
        samples.set(group * kCount + i, sizeof(Sample) == 2 && kCount <= 2 ? bits << codes.shift : bits);
      });
    });
    if (written) samples.store(row + first_cell * kCount * static_cast<int>(sizeof(Sample)));
  }
};

/// `margin` threads at each end of a warp only serve their neighbours.
template <class Kernel>
__global__ void __launch_bounds__(kWarp* kStripsPerBlock)
    run_strips(const __grid_constant__ Kernel kernel, int margin) {
  constexpr int kCells = Kernel::kCellsPerThread;
  const int y = static_cast<int>(blockIdx.y * kStripsPerBlock + threadIdx.y);
  if (2 * y >= kernel.height) return;
  const int own = kWarp - 2 * margin, place = static_cast<int>(threadIdx.x) - margin;
  const int cell = (static_cast<int>(blockIdx.x) * own + place) * kCells;
  // Threads past the reach have nothing to give, so they take the quick way through any cells.
  const bool idle = 2 * (cell - kernel.reach) >= kernel.width;
  kernel(Strip<kCells>{y, kernel.height, kernel.width, idle ? 0 : cell,
                       idle || (cell >= 0 && 2 * (cell + kCells) <= kernel.width),
                       place >= 0 && place < own && 2 * cell < kernel.width});
}

template <std::derived_from<kernels::StripKernel> Kernel>
void start(const Kernel& kernel, Extent extent, cudaStream_t stream) {
  constexpr int kCells = Kernel::kCellsPerThread;
  const int margin = (kernel.reach + kCells - 1) / kCells;
  const dim3 grid((extent.width - 1) / ((kWarp - 2 * margin) * kCells) + 1,
                  (extent.height - 1) / kStripsPerBlock + 1);
  run_strips<<<grid, dim3(kWarp, kStripsPerBlock), 0, stream>>>(kernel, margin);
}

}  // namespace seamline::cuda
