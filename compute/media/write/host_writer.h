// What the kinds of writer have in common. Private to compute/media.
#pragma once

#include "compute/media/write/output_format.h"

namespace seamline::media {

/// Fetches images from the GPU, for writers that read them on the host.
class HostWriter : public Writer {
 public:
  [[nodiscard]] const ImageFormat& format() const final { return format_; }
  void write(const Image& image) final;
  void finish() final;

 protected:
  HostWriter(const std::shared_ptr<Device>& device, WriterOptions options, const ImageFormat& format);

  [[nodiscard]] const WriterOptions& options() const { return options_; }
  /// Counts those that write_frame() has finished with.
  [[nodiscard]] std::int64_t frames_written() const { return frames_written_; }

 private:
  virtual void write_frame(const Image& image) = 0;
  virtual void close() = 0;

  WriterOptions options_;
  ImageFormat format_;
  ImagePool pinned_pool_;
  std::unique_ptr<Queue> queue_;
  std::int64_t frames_written_ = 0;
};

[[nodiscard]] std::unique_ptr<Writer> open_video_writer(const std::shared_ptr<Device>& device,
                                                        const WriterOptions& options);
[[nodiscard]] std::unique_ptr<Writer> open_still_writer(const std::shared_ptr<Device>& device,
                                                        const WriterOptions& options);
[[nodiscard]] std::unique_ptr<Writer> open_raw_writer(const std::shared_ptr<Device>& device,
                                                      const WriterOptions& options);

}  // namespace seamline::media
