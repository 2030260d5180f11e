// What the kinds of source have in common. Private to compute/media.
#pragma once

#include "compute/media/read/source_reader.h"

struct AVFrame;

namespace seamline::media {

struct ReadContext {
  std::shared_ptr<Device> device;  ///< Null when only probing.
  Queue* queue = nullptr;
  ReaderOptions options;

  [[nodiscard]] bool has_gpu() const { return device && device->is_cuda(); }
  void note(const std::string& text) const {
    if (options.on_note) options.on_note(text);
  }
};

/// A source's pictures as its files describe them. Overrides are applied on top, by SourceReader.
class Pictures {
 public:
  /// The context must outlive the result.
  static std::unique_ptr<Pictures> open(const Source& source, const ReadContext& context);
  virtual ~Pictures() = default;

  /// Without `format` and `rate`. The duration is at the detected rate.
  [[nodiscard]] virtual const SourceInfo& info() const = 0;
  [[nodiscard]] virtual DecoderInfo decoder() const = 0;
  /// As SourceReader::read(), at the detected rate, but the image may be in the host's memory.
  [[nodiscard]] virtual SourceFrame read(Rational time_seconds, const std::stop_token& stop,
                                         Deadline deadline) = 0;
  /// As SourceReader::prepare(). Pictures that each decode alone need none.
  virtual bool prepare(bool /*backwards*/) { return false; }
};

[[nodiscard]] std::unique_ptr<Pictures> open_video(const Source& source, const ReadContext& context);
[[nodiscard]] std::unique_ptr<Pictures> open_stills(const Source& source, const ReadContext& context);
[[nodiscard]] std::unique_ptr<Pictures> open_raw(const Source& source, const ReadContext& context);

/// A bare frame at `data`, whose stride is as in FormatOverride.
[[nodiscard]] ImageView raw_view(const ImageFormat& format, int stride_bytes, std::uint8_t* data);

/// `stored` as the overrides have it read. Throws Error if they do not fit it.
[[nodiscard]] ImageFormat overridden(const ImageFormat& stored, const Source& source);
[[nodiscard]] SourceInfo overridden(SourceInfo info, const Source& source);

/// Fills in what a decoded picture tells.
void describe_picture(const AVFrame& frame, SourceInfo& info);

/// Of `count` frames at kDefaultRate, the one nearest to a time; the earlier of two as near.
[[nodiscard]] std::int64_t nearest_index(Rational time_seconds, std::int64_t count);

}  // namespace seamline::media
