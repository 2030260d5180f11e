#include "compute/media/outlet/muxer.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "compute/core/secrets.h"
#include "compute/media/live/stream_plan.h"
#include "compute/media/numbered_files.h"
#include "compute/media/options.h"
#include "compute/media/tags/sphere_tags.h"
#include "compute/media/write/encoder.h"

namespace seamline::media {
namespace {

namespace fs = std::filesystem;

/// All that a killed recording can lose.
constexpr int kFragmentMilliseconds = 500;

/// Makes the first of NAME, "NAME (2)" and so on that does not exist, so that nothing is ever replaced.
fs::path claim_file(const fs::path& wanted) {
  for (int number = 1;; ++number) {
    fs::path path = wanted;
    if (number > 1)
      path.replace_filename(
          fmt::format("{} ({}){}", wanted.stem().string(), number, wanted.extension().string()));
    if (const int made = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        made >= 0) {
      close(made);
      return path;
    }
    if (errno != EEXIST) throw_write_error(wanted, errno);
  }
}

/// A player reads a segment's name as an address, so only letters and digits are kept as they are.
std::string segment_prefix(const fs::path& playlist) {
  std::string prefix;
  for (const unsigned char letter : playlist.stem().string()) {
    const bool plain = letter < 128 && (std::isalnum(letter) != 0 || letter == '-');
    prefix += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("_{:02x}", letter);
  }
  return prefix + "-seamline-";
}

bool names_segments(const fs::path& playlist, const std::string& prefix) {
  std::ifstream text(playlist);
  for (std::string line; std::getline(text, line);) {
    if (!line.starts_with('#')) return line.starts_with(prefix);
  }
  return text.eof();
}

std::string network_cause(const Address& address, int status) {
  if (status == AVERROR_EXIT || status == AVERROR(ETIMEDOUT)) return "it does not answer, or takes no more";
  if (status == AVERROR(ECONNREFUSED)) return "nothing listens there; check the address and the port";
  if (status == AVERROR(EADDRINUSE)) return "another program has that port";
  if (status == AVERROR(EPIPE) || status == AVERROR(ECONNRESET) || status == AVERROR_EOF)
    return "the server hung up; if it always does, check the stream key or password";
  // FFmpeg has no codes of their own for the rest.
  if (address.scheme == "srt")
    return "it does not answer or refuses; check the port, stream id and passphrase";
  if (status == AVERROR(EPERM) || status == AVERROR_UNKNOWN)
    return "the server refuses; check the stream key or password";
  if (status != AVERROR(EIO)) return status_text(status);
  return address.scheme == "rtmps" ? "its certificate is not trusted, its name is unknown or it refuses; "
                                     "check the address and the key"
                                   : "its name is unknown or it refuses; check the address and the key";
}

}  // namespace

Error outlet_error(const Destination& destination, std::string_view cause) {
  if (!Address::parse(destination.address)) return write_error(destination.address, cause);
  return {"cannot send to {}: {}", public_address(destination.address, AddressUse::output), cause};
}

bool listens(const Destination& destination) {
  const std::optional<Address> address = Address::parse(destination.address);
  return address && address->scheme == "srt" && address->value_of("mode") == "listener";
}

Muxer::Muxer(const OutletOptions& options, const EncodedTracks& tracks, const AVIOInterruptCB& give_up)
    : options_(options),
      tracks_(tracks),
      give_up_(give_up),
      kind_(outlet_kind(options.destination.address)) {}

Muxer::~Muxer() {
  if (!file_.empty() && !first_frame_) unlink(file_.c_str());
}

void Muxer::check(int status) const {
  if (status >= 0 && stream_) status = stream_->error;
  if (status >= 0) status = closing_status_;
  if (status >= 0) return;
  const Destination& destination = options_.destination;
  if (const std::optional<Address> address = Address::parse(destination.address))
    throw outlet_error(destination, network_cause(*address, status));
  throw_write_status(file_.empty() ? fs::path(destination.address) : file_, status);
}

void Muxer::make_muxer(const char* name, const std::string& url) {
  AVFormatContext* muxer = nullptr;
  check(avformat_alloc_output_context2(&muxer, nullptr, name, url.c_str()));
  context_.reset(muxer);
  muxer->interrupt_callback = give_up_;
  muxer->flush_packets = 1;
  muxer->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;  // For the sphere in MP4.
  for (const EncodedTracks::Track& track : std::span(tracks_.list).first(options_.sound ? 2 : 1)) {
    AVStream* stream = avformat_new_stream(muxer, nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    check(avcodec_parameters_copy(stream->codecpar, track.codec.get()));
    stream->time_base = track.time_base;
  }
  muxer->streams[0]->avg_frame_rate = av_inv_q(tracks_.list[0].time_base);
}

void Muxer::set(const char* option, const std::string& value) {
  check(av_opt_set(context_->priv_data, option, value.c_str(), 0));
}

void Muxer::open(bool replace) {
  if (options_.make_folder) {
    std::error_code error;
    fs::create_directories(fs::path(options_.destination.address).parent_path(), error);
    if (error) throw_write_error(options_.destination.address, error.value());
  }
  switch (kind_) {
    case OutletKind::rtmp:
    case OutletKind::srt: return open_address();
    case OutletKind::hls: return open_playlist(replace);
    case OutletKind::recording: return open_recording(replace);
  }
}

void Muxer::open_address() {
  const Destination& destination = options_.destination;
  Address address =
      Address::parse(with_secrets(destination.address, destination.secrets_id, AddressUse::output)).value();
  if (address.host.empty()) address.host = "127.0.0.1";
  // The muxer never learns the address, so no secret can reach the stream's metadata.
  if (kind_ == OutletKind::rtmp) {
    if (tracks_.list[0].codec->codec_id != AV_CODEC_ID_H264)
      throw outlet_error(destination, "RTMP needs H.264");
    make_muxer("flv", "");
    set("flvflags", "no_duration_filesize");
  } else {
    make_muxer("mpegts", "");
    set("pes_payload_size", "0");  // Sound is sent at once, and not gathered.
  }
  Options settings(kind_ == OutletKind::srt ? prepare_srt(address) : tls_options());
  av_dict_set(settings.get(), "tcp_nodelay", "1", 0);
  const int status =
      avio_open2(&context_->pb, address.url().c_str(), AVIO_FLAG_WRITE, &give_up_, settings.get());
  stream_.reset(context_->pb);
  check(status);
  check(avformat_write_header(context_.get(), nullptr));
}

void Muxer::open_playlist(bool replace) {
  const fs::path playlist = options_.destination.address;
  const std::string prefix = segment_prefix(playlist);
  if (!replace && exists(playlist) && !names_segments(playlist, prefix))
    throw write_error(playlist, "it exists, and is not an earlier show's; choose another name");
  static_cast<void>(AtomicFile(playlist, Overwrite::allow));  // The muxer would find out only much later.
  for (const fs::path& old : fs::directory_iterator(playlist.parent_path())) {
    if (old.filename().string().starts_with(prefix) && old.extension() == ".ts") unlink(old.c_str());
  }
  make_muxer("hls", "file:" + playlist.string());
  context_->opaque = &closing_status_;
  context_->io_close2 = [](AVFormatContext* muxer, AVIOContext* file) {
    const int status = avio_close(file);
    if (status < 0) *static_cast<int*>(muxer->opaque) = status;
    return status;
  };
  set("hls_segment_filename", (playlist.parent_path() / (prefix + "%d.ts")).string());
  set("hls_time", "2");
  set("hls_list_size", "10");
  set("hls_flags", "delete_segments+independent_segments");
  set("hls_start_number_source", "epoch");  // A player then carries on through a restart.
  check(avformat_write_header(context_.get(), nullptr));
}

void Muxer::open_recording(bool replace) {
  const fs::path wanted = options_.destination.address;
  if (std::error_code error; replace && is_regular_file(wanted, error)) fs::remove(wanted, error);
  file_ = claim_file(wanted);
  const std::string url = "file:" + file_.string();
  const std::string extension = extension_of(file_);
  const bool quicktime = extension == ".mov";
  if (extension == ".ts") {
    make_muxer("mpegts", url);
  } else if (extension == ".mkv") {
    make_muxer("matroska", url);
    set("cluster_time_limit", std::to_string(kFragmentMilliseconds));
  } else {
    make_muxer(quicktime ? "mov" : "mp4", url);
    set("movflags", "frag_keyframe+empty_moov+default_base_moof");
    set("frag_duration", std::to_string(kFragmentMilliseconds * 1000));
    name_hevc_for_apple(*context_->streams[0]);
  }
  std::optional<SphereArea> sphere;
  const AVCodecParameters& picture = *tracks_.list[0].codec;
  if (options_.sphere_degrees)
    sphere.emplace(Size{picture.width, picture.height}, *options_.sphere_degrees, options_.sphere_rise);
  if (sphere && !quicktime) add_sphere_side_data(*context_->streams[0], *sphere);

  check(avio_open(&context_->pb, url.c_str(), AVIO_FLAG_WRITE));
  stream_.reset(context_->pb);
  check(avformat_write_header(context_.get(), nullptr));
  avio_flush(stream_.get());
  check(0);
  if (sphere && quicktime) {
    // So far the file ends with its index, and fragments count from their own start.
    if (const int error = add_sphere_box(file_, *sphere)) throw_write_error(file_, error);
    avio_seek(stream_.get(), static_cast<std::int64_t>(file_size(file_)), SEEK_SET);
  }
}

void Muxer::write(AVPacket& packet) {
  if (std::cmp_greater_equal(packet.stream_index, context_->nb_streams)) return;
  if (!first_frame_) first_frame_ = packet.pts;
  const AVRational time_base = tracks_.list.at(packet.stream_index).time_base;
  packet.pts -= av_rescale_q(*first_frame_, tracks_.list[0].time_base, time_base);
  if (packet.pts < 0) return;
  packet.dts = packet.pts;
  av_packet_rescale_ts(&packet, time_base, context_->streams[packet.stream_index]->time_base);
  check(av_write_frame(context_.get(), &packet));
}

void Muxer::finish() {
  if (!first_frame_) return;
  check(av_write_trailer(context_.get()));
  // SRT throws away what has not been delivered when it closes.
  if (kind_ == OutletKind::srt) std::this_thread::sleep_for(std::chrono::milliseconds(300));
  context_->pb = nullptr;
  check(avio_close(stream_.release()));
}

}  // namespace seamline::media
