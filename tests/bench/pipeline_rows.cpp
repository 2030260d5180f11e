// Whole renders, from files to bare frames.
#include <QProcess>
#include <QRegularExpression>
#include <thread>

#include "compute/jobs/export/export.h"
#include "compute/jobs/setup/presets.h"
#include "compute/media/write/writer.h"
#include "compute/project/project_file.h"
#include "tests/bench/bench.h"
#include "tests/bench/ffmpeg_peer.h"
#include "tests/bench/hevc_rig.h"
#include "tests/bench/v360.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace seamline::bench {
namespace {

namespace fs = std::filesystem;

void check_frame(const ImageFormat& format, std::string bytes, double least_db) {
  require(bytes.size() == format.packed_bytes(), "the output is not one frame long");
  bytes.resize(bytes.size() + 64);  // As Image::borrow() asks.
  const Image frame =
      Image::borrow(ImageView::packed(format, reinterpret_cast<std::uint8_t*>(bytes.data())), nullptr);
  const double psnr_db = test::difference({nullptr, frame}, test::waves(kHevcCycles)).psnr_db;
  require(psnr_db > least_db, fmt::format("the render is {:.1f} dB from its scene", psnr_db));
}

struct Call {
  QString program;
  QStringList arguments;
};

/// Rig R2 as v360 takes it, with both lenses in one picture, in a raw file that both programs play in a loop.
class DualFisheyeFile {
 public:
  static constexpr Size kSize{5760, 2880};
  static constexpr int kStoredFrames = 8;  ///< More than any cache holds.
  static constexpr int kLoops = 10;
  static constexpr ImageFormat kFormat{kSize, PixelFormat::yuv420p};

  DualFisheyeFile() {
    const Project rig = test::benchmark_rig(2);
    const auto cpu = Device::open(DeviceChoice::cpu);
    const Image both = Image::allocate(cpu, kFormat);
    for (int camera = 0; camera < 2; ++camera) {
      const Image lens = test::film(rig, camera, test::waves(kHevcCycles), kFormat.pixels);
      ImageView half{lens.format(), both.view().planes};
      for (int plane = 0; plane < 3; ++plane) {
        half.planes.at(plane).data += std::ptrdiff_t{camera} * lens.format().row_bytes(plane);
      }
      cpu->make_queue()->copy(lens.view(), half);
    }
    const auto writer = Writer::open(cpu, {.path = footage_, .size = kSize});
    for (int i = 0; i < kStoredFrames; ++i) writer->write(both);
    writer->finish();

    const Source source{.files = std::vector(kLoops, footage_),
                        .format = {.pixels = kFormat.pixels, .size = kSize, .matrix = kFormat.colour.matrix}};
    save_project({.sources = {source}, .cameras = side_by_side(kSize), .output = {.size = kSize}}, project_);
  }

  /// These write so many frames to standard output.
  [[nodiscard]] Call ours(int frames) const {
    return {(fs::read_symlink("/proc/self/exe").parent_path() / "seamline").c_str(),
            {"render", project_.c_str(), "--device", "cpu", "--sampling", "bilinear", "--frames",
             QString("0:%1").arg(frames), "-o", "-"}};
  }
  /// Bare frames are passed by reference, so that FFmpeg does not copy what it writes.
  [[nodiscard]] Call peer(int frames, const QString& muxer) const {
    return {"ffmpeg",
            {"-v", "error", "-stream_loop", QString::number(kLoops), "-f", "rawvideo", "-s", "5760x2880",
             "-i", footage_.c_str(), "-vf", v360_filter(Sampling::bilinear), "-frames:v",
             QString::number(frames), "-f", muxer, "-"}};
  }

 private:
  test::Scratch folder_;
  fs::path footage_ = folder_ / "r2.yuv";
  fs::path project_ = folder_ / "r2.seamline";
};

double run_ms(const Call& call) {
  QProcess process;
  process.setStandardOutputFile(QProcess::nullDevice());
  const double time = time_ms([&] {
    process.start(call.program, call.arguments);
    process.waitForFinished(-1);
  });
  require(
      process.error() == QProcess::UnknownError && process.exitCode() == 0,
      fmt::format("{} failed: {}", call.program.toStdString(), process.readAllStandardError().toStdString()));
  return time;
}

struct FirstFrame {
  double ms = 0;
  double peak_megabytes = 0;
  std::string bytes;
};

/// The time from the start of a long render to its first byte, and its peak memory once it has stalled on
/// the pipe with every queue full.
FirstFrame first_frame(const Call& call) {
  const auto length = static_cast<qint64>(DualFisheyeFile::kFormat.packed_bytes());
  QProcess process;
  FirstFrame first;
  first.ms = time_ms([&] {
    process.start(call.program, call.arguments);
    require(process.waitForReadyRead(-1), call.program.toStdString() + " wrote no frame");
  });
  while (process.bytesAvailable() < length && process.waitForReadyRead(-1)) {
  }
  first.bytes = process.read(length).toStdString();
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  const std::string status = test::contents_of(fmt::format("/proc/{}/status", process.processId()));
  const auto peak = QRegularExpression(R"(VmHWM:\s*(\d+) kB)").match(QString::fromStdString(status));
  require(peak.hasMatch(), "the render ended early");
  first.peak_megabytes = peak.captured(1).toDouble() * 1024 / 1e6;
  process.kill();
  process.waitForFinished(-1);
  return first;
}

void run_on_cpu() {
  constexpr int kFrames = DualFisheyeFile::kStoredFrames * DualFisheyeFile::kLoops;
  constexpr int kRuns = 3;
  const DualFisheyeFile file;
  check_frame(DualFisheyeFile::kFormat, first_frame(file.ours(kFrames)).bytes, 43);

  std::vector<double> ours;
  std::vector<double> peer;
  const auto report_ratio = [&](const std::string& name, double times) {
    const double our_ms = median(std::exchange(ours, {}));
    const double peer_ms = median(std::exchange(peer, {}));
    report({name, peer_ms / our_ms, "x v360", at_least(times),
            fmt::format("{:.1f} ms against {:.1f}", our_ms, peer_ms)});
  };
  if (const std::string name = "R2 to the first frame"; wanted(name)) {
    double our_peak = 0;
    double peer_peak = 0;
    const auto measure = [](const Call& call, std::vector<double>& times, double& peak) {
      const FirstFrame first = first_frame(call);
      times.push_back(first.ms);
      peak = std::max(peak, first.peak_megabytes);
    };
    for (int i = 0; i < kRuns; ++i) {
      measure(file.ours(kFrames), ours, our_peak);
      measure(file.peer(kFrames, "rawvideo"), peer, peer_peak);
    }
    report_ratio(name, 4);
    report({"R2 peak memory", our_peak, "MB", at_most(400), fmt::format("v360 {:.0f}", peer_peak)});
  }
  if (const std::string name = "R2 with file reading, per frame"; wanted(name)) {
    for (int i = 0; i < kRuns; ++i) {
      ours.push_back((run_ms(file.ours(kFrames)) - run_ms(file.ours(1))) / (kFrames - 1));
      peer.push_back((run_ms(file.peer(kFrames, "null")) - run_ms(file.peer(1, "null"))) / (kFrames - 1));
    }
    report_ratio(name, 2.5);
  }
}

void run_on_gpu(const std::shared_ptr<Device>& device) {
  constexpr int kFrames = 60 * kHevcClipFrames;
  const std::string name = "Six 4K HEVC files to 8K NV12";
  if (!wanted(name)) return;

  const test::Scratch folder;
  Project project = film_hevc_rig(folder.path(), kFrames);
  project.export_settings.pixels = PixelFormat::nv12;
  std::vector<fs::path> files;
  for (const Source& source : project.sources) files.push_back(source.files.front());

  const ExportResult last =
      export_project(device, project, {.path = folder / "last.raw", .frames = {kFrames - 1}});
  check_frame(last.format, test::contents_of(folder / "last.raw"), 36);

  // The same writer as standard output's, without taking that from the benchmark.
  fs::create_symlink("/dev/null", folder / "null.raw");
  ExportResult whole;
  const double ours = time_ms([&] { whole = export_project(device, project, {folder / "null.raw"}); });
  require(whole.frames == kFrames && std::ranges::all_of(whole.decoders, &DecoderInfo::on_gpu),
          "not every frame came from NVDEC");
  const double peer = decode_on_nvdec_ms(files, kFrames);
  const double megabits = 8e-6 * static_cast<double>(file_size(files[0])) * whole.rate.to_double() / kFrames;
  report({name, 100 * peer / ours, "%", at_least(90),
          fmt::format("{:.0f} frames/s against {:.0f} decoding alone; {:.0f} Mbit/s each",
                      1000 * kFrames / ours, 1000 * kFrames / peer, megabits)});
}

void run(const std::shared_ptr<Device>& device) {
  device->is_cuda() ? run_on_gpu(device) : run_on_cpu();
}

const Group kGroup("pipeline", &run);

}  // namespace
}  // namespace seamline::bench
