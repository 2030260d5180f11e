// The program as a user calls it, on shoots that differ from the usual one in one way at a time.
#include <sstream>

#include "compute/core/names.h"
#include "tests/bench/bench.h"
#include "tests/bench/shoots.h"
#include "tests/support/tools.h"

namespace seamline::bench {
namespace {

namespace fs = std::filesystem;

constexpr Shoot kUsual;
constexpr Shoot kLong{.frames = 10 * kUsual.frames};
constexpr Shoot kTwo{.cameras = 2};
constexpr Shoot kMany{.cameras = 24};
constexpr Shoot kLarge{.scale = 3};

class Survey {
 public:
  explicit Survey(const Device& device) : on_gpu_(device.is_cuda()) {}

  /// Times commands with " && " between, in an empty folder in which null.raw is /dev/null. PROJECT, FILES
  /// and FILE stand for the shoot's. Each must succeed, and leave what -o names.
  void time(const std::string& name, const Shoot& shoot, const std::string& commands) {
    try {
      if (wanted(name)) measure(name, shoots_[shoot], commands);
    } catch (const Error& error) {
      fmt::print("  {}\n", error.what());
      ++failures_;
    }
  }

  /// As time(), for a subcommand on the benchmark's device.
  void call(const std::string& name, const Shoot& shoot, const std::string& arguments) {
    time(name, shoot, "seamline " + arguments + (on_gpu_ ? "" : " --device cpu"));
  }

  [[nodiscard]] int failures() const { return failures_; }

 private:
  static void measure(const std::string& name, const Filmed& filmed, const std::string& commands) {
    const test::Scratch folder;
    fs::create_symlink("/dev/null", folder / "null.raw");
    double seconds = 0;
    double cpu_seconds = 0;
    double megabytes = 0;
    for (const QString& command : QString::fromStdString(commands).split(" && ")) {
      const QStringList words = words_of(command, filmed);
      // A child of this process would inherit its peak of memory.
      const test::Outcome outcome = test::run("time", QStringList{"-f", "%e %U %S %M", "-o", "cost"} + words,
                                              {}, folder.path().c_str());
      require(outcome.status == 0, fmt::format("{} failed: {}", name, outcome.err.toStdString()));
      if (const auto at = words.indexOf("-o");
          at >= 0 && words[at + 1].contains(".") && !words[at + 1].contains("%"))
        require(exists(folder / words[at + 1].toStdString()), name + " wrote nothing");
      double wall = 0;
      double user = 0;
      double system = 0;
      double kibibytes = 0;
      std::istringstream(test::contents_of(folder / "cost")) >> wall >> user >> system >> kibibytes;
      seconds += wall;
      cpu_seconds += user + system;
      megabytes = std::max(megabytes, kibibytes * 1024 / 1e6);
    }
    report({name, seconds, "s", {}, fmt::format("{:6.2f} s of CPU {:6.0f} MB", cpu_seconds, megabytes)});
  }

  static QStringList words_of(const QString& command, const Filmed& filmed) {
    QStringList words;
    for (const QString& word : command.split(' ')) {
      if (word == "FILES") {
        for (const fs::path& file : filmed.files) words << file.c_str();
      } else if (word == "seamline") {
        words << fs::read_symlink("/proc/self/exe").replace_filename("seamline").c_str();
      } else {
        words << (word == "PROJECT" ? filmed.project.c_str()
                  : word == "FILE"  ? filmed.files[0].c_str()
                                    : word);
      }
    }
    return words;
  }

  Shoots shoots_;
  bool on_gpu_;
  int failures_ = 0;
};

void survey_starting(Survey& survey) {
  survey.time("start: --version", kUsual, "seamline --version");
  survey.call("start: info", kUsual, "info");
  survey.call("start: info of a video", kUsual, "info FILE");
  survey.call("start: info of a project", kUsual, "info PROJECT");
  survey.call("start: info of an hour", kHourShoot, "info PROJECT");
  survey.call("start: one frame", kUsual, "render PROJECT --frames 0:1 -o null.raw");
  survey.call("start: the last frame of an hour", kHourShoot,
              fmt::format("render PROJECT --frames {}: -o null.raw", kHourFrames - 1));
}

void survey_renders(Survey& survey) {
  const auto render = [&](const std::string& name, const Shoot& shoot, const std::string& options = {}) {
    survey.call("render: " + name, shoot, "render PROJECT -o null.raw" + options);
  };
  render("usual", kUsual);
  render("2 cameras", kTwo);
  render("24 cameras", kMany);
  render("200 frames", kLong);
  render("4K cameras to 8K", kLarge);
  render("4K cameras to 1280x640", kLarge, " --size 1280x640");
  render("to 1280x640", kUsual, " --size 1280x640");
  render("to 16K, 2 frames", kUsual, " --size 16384x8192 --frames 0:2");
  render("10-bit", {.recording = Recording::hevc_10_bit});
  render("Bayer", {.recording = Recording::bayer});
  render("PNG sequences", {.cameras = 2, .recording = Recording::png});
  render("hard seams", kUsual, " --blend hard");
  render("feathered", kUsual, " --blend feather");
  render("parallax", kUsual, " --parallax on");
  render("parallax, 24 cameras", kMany, " --parallax on");
  // Each has about the usual number of pixels.
  for (const std::string name : {"cubemap", "eac", "cylindrical", "rectilinear", "stereographic", "fisheye"})
    render(name, kUsual, " --size 2208x1472 --projection " + name);
}

void survey_encoding(Survey& survey) {
  for (const std::string_view codec : kNames<Codec>) {
    survey.call(fmt::format("encode: {}, 10 frames", codec), kUsual,
                fmt::format("render PROJECT --frames 0:10 --codec {} -o out.mkv", codec));
  }
  for (const std::string type : {"png", "jpg", "tif", "exr"}) {
    survey.call("encode: a 4K still, " + type, kUsual, "render PROJECT --size 4096x2048 -o out." + type);
    survey.call("encode: 4 stills, " + type, kUsual, "render PROJECT --frames 0:4 -o %d." + type);
  }
}

void survey_analyses(Survey& survey) {
  const std::pair<std::string, Shoot> shoots[] = {{"usual", kUsual},      {"2 cameras", kTwo},
                                                  {"24 cameras", kMany},  {"200 frames", kLong},
                                                  {"4K cameras", kLarge}, {"an hour", kHourShoot}};
  for (const auto& [name, shoot] : shoots)
    survey.time("new: " + name, shoot, "seamline new FILES -o out.seamline");
  for (const std::string command : {"sync", "calibrate", "exposure", "masks", "stabilise"}) {
    // The others look at every frame.
    const bool samples = command == "sync" || command == "calibrate";
    for (const auto& [name, shoot] : shoots) {
      if (samples || shoot.frames != kHourFrames)
        survey.call(fmt::format("{}: {}", command, name), shoot, command + " PROJECT -o out.seamline");
    }
  }
  for (const auto& [name, shoot] : std::span(shoots).first(3))
    survey.call("depth: " + name + ", 2 frames", shoot, "depth PROJECT --frames 0:2 -o null.raw");
  survey.call("stitch: usual", kUsual, "stitch FILES -o out.mp4");
}

/// Neither peer corrects colour, and v360 does not blend.
void survey_peers(Survey& survey) {
  survey.call("peer: two fisheyes to H.264", kTwo, "render PROJECT --sound none -o out.mp4");
  survey.time("peer: the same by FFmpeg's v360", kTwo,
              "ffmpeg -i FILE -i FILE -an -filter_complex "
              "hstack,v360=dfisheye:e:ih_fov=200:iv_fov=200:w=2560:h=1280:interp=cubic "
              "-preset veryfast -crf 16 out.mp4");
  survey.call("peer: a still to TIFF", kUsual, "render PROJECT -o out.tif");
  if (!test::has_program("nona") || !test::has_program("enblend")) return;
  survey.time(
      "peer: the same by nona and enblend", kUsual,
      "seamline export PROJECT --stills -o rig.pto && nona -m TIFF_m -o part rig.pto && enblend -w -o "
      "out.tif part0000.tif part0001.tif part0002.tif part0003.tif part0004.tif part0005.tif");
}

void run(const std::shared_ptr<Device>& device) {
  if (!test::has_program("ffmpeg") || !test::has_program("time")) {
    fmt::print("  skipped: it needs ffmpeg and GNU time\n");
    return;
  }
  Survey survey(*device);
  survey_starting(survey);
  survey_renders(survey);
  survey_encoding(survey);
  survey_analyses(survey);
  survey_peers(survey);
  require(survey.failures() == 0, "some of the calls failed");
}

const Group kGroup("survey", &run);

}  // namespace
}  // namespace seamline::bench
