#include "tests/frame/gyro_files.h"

extern "C" {
#include <libavformat/avformat.h>
}

#include <algorithm>
#include <bit>
#include <glm/glm.hpp>
#include <ranges>

#include "tests/support/scratch.h"

namespace seamline::test {
namespace {

std::string little(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i, value /= 256) text += static_cast<char>(value % 256);
  return text;
}

std::string big(std::uint64_t value, int bytes) {
  const std::string text = little(value, bytes);
  return {text.rbegin(), text.rend()};
}

std::string three(const glm::vec3& values, const auto& bytes_of) {
  return bytes_of(values.x) + bytes_of(values.y) + bytes_of(values.z);
}

std::string insta_trailer(const GyroLog& readings, bool raw) {
  // Field 24, the first frame's time, is 16384. Field 62 says raw, and 65 gives ranges of 32 g and 2000°/s.
  std::string camera = "\xC0\x01\x80\x80\x01";
  if (raw) camera += "\xF0\x03\x01\x8A\x04\x05\x08\x20\x10\xD0\x0F";
  const auto scaled = [raw](float range) {
    return [=](float value) {
      return raw ? little(std::lround(32768 * (1 + value / range)), 2)
                 : little(std::bit_cast<std::uint64_t>(double{value}), 8);
    };
  };
  std::string motion;
  for (const GyroSample& reading : readings) {
    motion += little(16384 + std::lround(reading.seconds * (raw ? 1e6 : 1e3)), 8) +
              three(reading.acceleration / 9.81F, scaled(32)) +
              three(reading.radians_per_second, scaled(glm::radians(2000.0F)));
  }
  const std::string records =
      motion + big(3, 2) + little(motion.size(), 4) + camera + "\1\1" + little(camera.size(), 4);
  return records + std::string(32, 0) + little(records.size() + 72, 4) + little(3, 4) +
         "8db42d694ccc418790edff439fe026bf";
}

std::string gpmf_item(const std::string& key, char type, int size, std::string values) {
  const std::size_t count = values.size() / size;
  values.resize((values.size() + 3) / 4 * 4);
  return key + type + static_cast<char>(size) + big(count, 2) + values;
}

struct Packet {
  double seconds = 0;
  std::string bytes;
};

std::vector<Packet> gpmf_packets(const GyroLog& readings) {
  constexpr double kSpan = 0.5;
  std::vector<Packet> packets;
  for (auto first = readings.begin(); first != readings.end();) {
    const double start = kSpan * static_cast<double>(packets.size());
    const auto end = std::ranges::lower_bound(readings, start + kSpan - 1e-9, {}, &GyroSample::seconds);
    const auto stream = [&](const std::string& key, const std::string& unit, int scale, auto field) {
      std::string values;
      for (const GyroSample& reading : std::ranges::subrange(first, end))
        values += three(reading.*field,
                        [=](float value) { return big(std::lround(value * static_cast<float>(scale)), 2); });
      return gpmf_item("STRM", 0, 4,
                       gpmf_item("SIUN", 'c', 1, unit) + gpmf_item("SCAL", 's', 2, big(scale, 2)) +
                           gpmf_item(key, 's', 6, values));
    };
    packets.push_back({start, gpmf_item("DEVC", 0, 4,
                                        gpmf_item("DVNM", 'c', 1, "Camera") +
                                            stream("ACCL", "m/s2", 418, &GyroSample::acceleration) +
                                            stream("GYRO", "rad/s", 3755, &GyroSample::radians_per_second))});
    first = end;
  }
  return packets;
}

std::vector<Packet> camm_packets(const GyroLog& readings) {
  const auto bytes_of = [](float value) { return little(std::bit_cast<std::uint32_t>(value), 4); };
  std::vector<Packet> packets;
  for (const GyroSample& reading : readings) {
    packets.push_back(
        {reading.seconds, little(0, 2) + little(2, 2) + three(reading.radians_per_second, bytes_of)});
    packets.push_back(
        {reading.seconds + 1e-4, little(0, 2) + little(3, 2) + three(reading.acceleration, bytes_of)});
  }
  return packets;
}

void check(int status) {
  if (status < 0) throw Error("FFmpeg could not write the gyro's track: {}", status);
}

void add_gpmf_track(const std::filesystem::path& video, const std::filesystem::path& to,
                    const std::vector<Packet>& packets) {
  constexpr int kTicks = 90'000;
  AVFormatContext* in = nullptr;
  AVFormatContext* out = nullptr;
  check(avformat_open_input(&in, video.c_str(), nullptr, nullptr));
  check(avformat_alloc_output_context2(&out, nullptr, "mp4", to.c_str()));
  AVStream* pictures = avformat_new_stream(out, nullptr);
  check(avcodec_parameters_copy(pictures->codecpar, in->streams[0]->codecpar));
  pictures->time_base = in->streams[0]->time_base;
  AVStream* data = avformat_new_stream(out, nullptr);
  data->codecpar->codec_type = AVMEDIA_TYPE_DATA;
  data->codecpar->codec_id = AV_CODEC_ID_BIN_DATA;
  data->codecpar->codec_tag = MKTAG('g', 'p', 'm', 'd');
  data->time_base = {1, kTicks};
  check(avio_open(&out->pb, to.c_str(), AVIO_FLAG_WRITE));
  check(avformat_write_header(out, nullptr));
  AVPacket* packet = av_packet_alloc();
  while (av_read_frame(in, packet) >= 0) check(av_interleaved_write_frame(out, packet));
  for (const auto& [seconds, bytes] : packets) {
    check(av_new_packet(packet, static_cast<int>(bytes.size())));
    std::ranges::copy(bytes, packet->data);
    packet->stream_index = 1;
    packet->pts = packet->dts = std::lround(seconds * kTicks);
    packet->duration = std::lround(packets[1].seconds * kTicks);
    check(av_interleaved_write_frame(out, packet));
  }
  check(av_write_trailer(out));
  av_packet_free(&packet);
  avio_closep(&out->pb);
  avformat_free_context(out);
  avformat_close_input(&in);
}

}  // namespace

void write_with_gyro(const std::filesystem::path& video, const std::filesystem::path& to, GyroFormat format,
                     const GyroLog& readings) {
  std::string bytes;
  if (format == GyroFormat::gpmf) return add_gpmf_track(video, to, gpmf_packets(readings));
  if (format == GyroFormat::camm) {
    // FFmpeg writes no CAMM, whose track differs only in the name of its sample entry.
    add_gpmf_track(video, to, camm_packets(readings));
    bytes = contents_of(to);
    bytes.replace(bytes.find("gpmd", bytes.rfind("stsd")), 4, "camm");
  } else {
    bytes = contents_of(video) + insta_trailer(readings, format == GyroFormat::insta_codes);
  }
  std::ofstream(to, std::ios::binary) << bytes;
}

}  // namespace seamline::test
