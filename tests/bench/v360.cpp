#include "tests/bench/v360.h"

#include <QRegularExpression>

#include "tests/bench/bench.h"
#include "tests/support/tools.h"

namespace seamline::bench {

QString v360_filter(Sampling sampling) {
  return QString("v360=dfisheye:e:ih_fov=195:iv_fov=195:w=5760:h=2880:interp=%1")
      .arg(sampling == Sampling::bilinear ? "linear" : "cubic");
}

double v360_frame_ms(Sampling sampling) {
  const test::Outcome outcome =
      test::run("ffmpeg", {"-f", "lavfi", "-i", "testsrc2=s=5760x2880,format=yuv420p", "-frames:v", "15",
                           "-vf", "bench=start," + v360_filter(sampling) + ",bench=stop", "-f", "null", "-"});
  require(outcome.status == 0, "the peer, ffmpeg, did not run");
  std::vector<double> times;
  for (const auto& match :
       QRegularExpression(R"(\] t:([0-9.]+))").globalMatch(QString::fromUtf8(outcome.err))) {
    times.push_back(1000 * match.captured(1).toDouble());
  }
  return median(times);
}

}  // namespace seamline::bench
