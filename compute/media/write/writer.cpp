#include "compute/media/write/writer.h"

#include <cassert>

#include "compute/core/names.h"
#include "compute/media/read/nvdec.h"
#include "compute/media/write/encoder.h"
#include "compute/media/write/host_writer.h"

namespace seamline {
namespace media {

HostWriter::HostWriter(const std::shared_ptr<Device>& device, WriterOptions options,
                       const ImageFormat& format)
    : options_(std::move(options)),
      format_(format),
      pinned_pool_(device, Memory::host),
      queue_(device->make_queue()) {}

void HostWriter::write(const Image& image) {
  assert(image.size() == format_.size && image.format().pixels == format_.pixels);
  Image on_host = image;
  if (image.on_gpu()) {
    on_host = pinned_pool_.acquire(format_);
    queue_->copy(image.view(), on_host.view());
    queue_->wait();
  }
  write_frame(on_host.with_colour(format_.colour));
  ++frames_written_;
}

void HostWriter::finish() {
  if (frames_written_ == 0) throw write_error(options_.path, "there are no frames to write");
  close();
}

}  // namespace media

std::unique_ptr<Writer> Writer::open(const std::shared_ptr<Device>& device, const WriterOptions& options) {
  check_size(options.size, "the output");
  if (options.rate <= 0) throw media::write_error(options.path, "the frame rate must be above 0");
  switch (output_kind(options.path)) {
    case OutputKind::video: return media::open_video_writer(device, options);
    case OutputKind::still:
    case OutputKind::sequence: return media::open_still_writer(device, options);
    case OutputKind::y4m:
    case OutputKind::raw: break;
  }
  return media::open_raw_writer(device, options);
}

std::vector<CodecSupport> codec_support(const std::shared_ptr<Device>& device) {
  std::vector<CodecSupport> list;
  for (std::size_t i = 0; i < kNames<Codec>.size(); ++i) {
    const auto codec = static_cast<Codec>(i);
    const AVCodec* decoder = avcodec_find_decoder(media::codec_id(codec));
    list.push_back({codec, media::video_encoder_name(codec, device->is_cuda()),
                    decoder != nullptr ? decoder->name : "",
                    device->is_cuda() && media::find_nvdec(media::codec_id(codec)) != nullptr});
  }
  return list;
}

}  // namespace seamline
