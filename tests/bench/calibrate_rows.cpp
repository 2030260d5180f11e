// Calibration of six stills, against Hugin's cpfind and autooptimiser.
#include <fmt/core.h>

#include <QDir>

#include "compute/jobs/analyses/calibrate_job.h"
#include "compute/jobs/setup/new_project.h"
#include "compute/project/project_file.h"
#include "tests/bench/bench.h"
#include "tests/calibrate/rigs.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace seamline::bench {
namespace {

using namespace test;

constexpr double kFovDegrees = 140;

Panorama scene() {
  const QDir photos(data_path("panoramas"));
  if (!data_path().isEmpty())
    return Panorama(photos.entryInfoList({"*.jpg"}).first().filePath().toStdString());
  return {{2048, 1024}, [](const glm::vec3& direction) { return glm::vec3(rubble(direction)); }};
}

void run_rows(const std::shared_ptr<Device>& device) {
  if (!has_program("ffmpeg") || !has_program("cpfind")) {
    fmt::print("  skipped: it needs FFmpeg and Hugin's tools\n");
    return;
  }
  std::vector<Camera> cameras;
  for (const Camera& pose : benchmark_rig(1).cameras) {
    cameras.push_back(camera_of(LensModel::equidistant, {960, 720}, kFovDegrees));
    cameras.back().orientation = pose.orientation;
  }
  const Project truth = project_of(cameras, {4096, 2048});
  const Scratch folder;
  const QString place = folder.path().c_str();
  std::vector<std::filesystem::path> files;
  QStringList names;
  for (const Image& still : photograph(truth, scene())) {
    std::string bytes = "P5 960 720 255\n";
    for (int y = 0; y < 720; ++y) bytes.append(still.view().row(0, y), still.view().row(0, y) + 960);
    folder.write("still.pgm", bytes);
    names.push_back(QString("%1.jpg").arg(names.size()));
    ffmpeg({"-i", "still.pgm", "-q:v", "2", names.back()}, place);
    files.push_back(folder / names.back().toStdString());
  }

  const auto hugin = [&](const QString& tool, const QStringList& arguments) {
    require(run(tool, arguments, {}, place).status == 0, tool.toStdString() + " failed");
  };
  hugin("pto_gen", QStringList{"-p", "3", "-f", QString::number(kFovDegrees), "-o", "new.pto"} + names);
  const Project guessed = told_nothing(new_project(files).project);
  Project solved;
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int i = 0; i < 3; ++i) {
    ours.push_back(time_ms([&] { solved = calibrate(device, guessed).project; }));
    theirs.push_back(time_ms([&] {
      hugin("cpfind", {"-o", "points.pto", "new.pto"});
      hugin("autooptimiser", {"-a", "-o", "solved.pto", "points.pto"});
    }));
  }
  const double error = disagreement(truth, solved);
  require(error < 2, "the calibration is wrong");
  report({"six 960x720 stills", median(theirs) / median(ours), "x Hugin", at_least(3),
          fmt::format("{:.0f} ms; cpfind and autooptimiser {:.0f} ms", median(ours), median(theirs))});
  report({"their error, told nothing", error, "px", at_most(0.5)});
}

const Group kGroup("calibrate", &run_rows);

}  // namespace
}  // namespace seamline::bench
