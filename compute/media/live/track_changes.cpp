#include "compute/media/live/track_changes.h"

extern "C" {
#include <libavcodec/bsf.h>
}

#include <algorithm>
#include <span>
#include <vector>

#include "compute/media/live/connections.h"

namespace seamline::media {
namespace {

std::vector<std::uint8_t> new_header_of(const AVPacket& packet) {
  std::size_t bytes = 0;
  const std::uint8_t* header = av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, &bytes);
  return {header, header + bytes};
}

/// From beside the packet, as FLV has it, or from within.
std::vector<std::uint8_t> header_in(const AVCodecParameters& known, const AVPacket& keyframe) {
  std::vector<std::uint8_t> header = new_header_of(keyframe);
  const bool length_prefixed = known.extradata_size > 0 && known.extradata[0] == 1;
  AVBSFContext* filter = nullptr;
  if (!header.empty() || length_prefixed ||
      av_bsf_alloc(av_bsf_get_by_name("extract_extradata"), &filter) < 0)
    return header;
  const std::shared_ptr<AVBSFContext> owner(filter, [](AVBSFContext* own) { av_bsf_free(&own); });
  const auto packet = own(av_packet_clone(&keyframe));
  filter->par_in->codec_id = known.codec_id;
  const bool filtered = av_bsf_init(filter) >= 0 && av_bsf_send_packet(filter, packet.get()) >= 0 &&
                        av_bsf_receive_packet(filter, packet.get()) >= 0;
  return filtered ? new_header_of(*packet) : header;
}

void set_header(AVCodecParameters& parameters, std::span<const std::uint8_t> header) {
  av_freep(static_cast<void*>(&parameters.extradata));
  parameters.extradata = static_cast<std::uint8_t*>(av_mallocz(header.size() + AV_INPUT_BUFFER_PADDING_SIZE));
  if (parameters.extradata == nullptr) throw std::bad_alloc();
  parameters.extradata_size = static_cast<int>(header.size());
  std::ranges::copy(header, parameters.extradata);
}

struct Parsed {
  Size size;
  bool is_key = false;
};

Parsed parse(const AVCodecParameters& parameters, const AVPacket& packet) {
  const std::unique_ptr<AVCodecParserContext, decltype(&av_parser_close)> parser(
      av_parser_init(parameters.codec_id), &av_parser_close);
  const auto codec = own(avcodec_alloc_context3(nullptr));
  if (!parser || avcodec_parameters_to_context(codec.get(), &parameters) < 0) return {};
  parser->flags |= PARSER_FLAG_COMPLETE_FRAMES;
  std::uint8_t* data = nullptr;
  int bytes = 0;
  av_parser_parse2(parser.get(), codec.get(), &data, &bytes, packet.data, packet.size, 0, 0, 0);
  return {{parser->width, parser->height}, parser->key_frame == 1};
}

}  // namespace

std::shared_ptr<AVCodecParameters> changed_parameters(const AVCodecParameters& known,
                                                      const AVPacket& keyframe) {
  const std::vector<std::uint8_t> header = header_in(known, keyframe);
  const bool same = std::ranges::equal(header, std::span(known.extradata, known.extradata_size));
  if (known.width > 0 && (header.empty() || same)) return nullptr;
  auto parameters = new_parameters();
  if (avcodec_parameters_copy(parameters.get(), &known) < 0) throw std::bad_alloc();
  if (!header.empty()) set_header(*parameters, header);
  if (const Size size = parse(*parameters, keyframe).size; size.width > 0 && size.height > 0) {
    parameters->width = size.width;
    parameters->height = size.height;
  }
  const bool resized = parameters->width != known.width || parameters->height != known.height;
  return resized || (known.extradata_size == 0 && !header.empty()) ? parameters : nullptr;
}

bool is_keyframe(const AVCodecParameters& parameters, const AVPacket& packet) {
  return parse(parameters, packet).is_key;
}

}  // namespace seamline::media
