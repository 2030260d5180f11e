#include "tests/walk/delivery.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <cstring>
#include <numeric>

#include "app/document/paths.h"
#include "compute/demo/demo.h"
#include "compute/demo/film.h"
#include "compute/demo/soundscape.h"
#include "tests/support/tools.h"
#include "tests/ui/studio.h"

namespace seamline::test {
namespace {

constexpr int kCoarseWidth = 192;

QImage coarse(const QImage& picture, QSize shape) {
  return picture.scaled(shape.scaled(kCoarseWidth, kCoarseWidth, Qt::KeepAspectRatio), Qt::IgnoreAspectRatio,
                        Qt::SmoothTransformation);
}

}  // namespace

Delivery::Delivery(const std::filesystem::path& file) : file_(to_text(file)) {
  const Outcome probe = run("ffprobe", {"-of", "json", "-select_streams", "v", "-show_streams", file_});
  video_ = QJsonDocument::fromJson(probe.out)["streams"][0].toObject();
}

QSize Delivery::size() const {
  return {video_["width"].toInt(), video_["height"].toInt()};
}

QJsonObject Delivery::sphere() const {
  for (const QJsonValue data : video_["side_data_list"].toArray()) {
    if (data["side_data_type"] == "Spherical Mapping") return data.toObject();
  }
  return {};
}

QImage Delivery::frame(int number) const {
  return QImage::fromData(ffmpeg({"-i", file_, "-vf", QString("trim=start_frame=%1").arg(number), "-frames:v",
                                  "1", "-c:v", "ppm", "-f", "image2pipe", "-"}));
}

double Delivery::sound_match(int loop_frame) const {
  const QByteArray bytes = ffmpeg({"-i", file_, "-vn", "-f", "f32le", "-"});
  constexpr std::size_t kPerFrame = 2 * demo::kSampleRate / demo::kFrameRate;
  // Sound that is cut short is heard as silence.
  std::vector<float> heard(frames() * kPerFrame);
  std::memcpy(heard.data(), bytes.data(), std::min<std::size_t>(bytes.size(), heard.size() * sizeof(float)));
  const std::vector<float> loop = demo::soundscape(0);
  const auto played = std::span(loop).subspan(loop_frame * kPerFrame, heard.size());
  const auto product = [](std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  return product(heard, played) / std::sqrt(product(heard, heard) * product(played, played));
}

QImage true_picture(const Output& output, Rational time, int loop_frame) {
  Output still = output;
  still.view = {output.view.yaw_degrees.at(time), output.view.pitch_degrees.at(time),
                output.view.roll_degrees.at(time)};
  still.fov_degrees = output.fov_degrees.at(time);
  still.size = {2 * kCoarseWidth, 2 * kCoarseWidth * output.size.height / output.size.width};
  const demo::Picture picture = demo::film_panorama({}, still, Rational(loop_frame, demo::kFrameRate));
  return QImage(picture.rgba.data(), still.size.width, still.size.height, QImage::Format_RGBX8888).copy();
}

double coarse_difference(const QImage& a, const QImage& b) {
  return difference(coarse(a, a.size()), coarse(b, a.size()));
}

double misfit(const QImage& picture, const Output& output, Rational time, int loop_frame) {
  const auto error_of = [&](const Output& view) {
    return coarse_difference(picture, true_picture(view, time, loop_frame));
  };
  double least = HUGE_VAL;
  for (const auto angle :
       {&Orientation::yaw_degrees, &Orientation::pitch_degrees, &Orientation::roll_degrees}) {
    for (const double degrees : {-3, 3}) {
      Output turned = output;
      turned.view.*angle = (output.view.*angle).at(time) + degrees;
      least = std::min(least, error_of(turned));
    }
  }
  return error_of(output) / least;
}

}  // namespace seamline::test
