// seamline-soak [MINUTES]: runs `seamline live` on four cameras with a fault every minute, and reports its
// memory and how far its sound is from its picture. docs/live.md has the figures.
#include <fmt/core.h>

#include <QCoreApplication>
#include <QJsonDocument>
#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

#include "compute/core/error.h"
#include "compute/media/live/live_source.h"
#include "compute/project/project_file.h"
#include "tests/show/stage.h"
#include "tests/support/servers.h"

namespace {

using namespace seamline;
using namespace seamline::test;
using namespace std::chrono_literals;

constexpr double kMostOffsetSeconds = 0.040;
/// From the first round of faults to the last, since each kind makes some buffers once.
constexpr double kMostGrowthMib = 5;
constexpr int kFaultSeconds = 8;

double status_of(qint64 process, const std::string& field) {
  std::ifstream file(fmt::format("/proc/{}/status", process));
  double value = 0;
  for (std::string word; file >> word;) {
    if (word == field + ":") file >> value;
  }
  return value;
}

struct Fault {
  const char* name;
  std::function<void()> begin, end;
};

bool soak(int minutes) {
  const Workspace folder;
  Project project = film_stage(ring_rig(15), folder, 64);
  folder.ffmpeg("-i cam1.mp4 -s 192x144 -preset ultrafast -g 15 larger.mp4");
  MediaServer cameras_server;
  MediaServer show_server;
  const QString udp = QString("udp://127.0.0.1:%1").arg(free_port());
  // The sound comes by RTMP: MediaMTX times the tracks of RTSP by their arrival, which parts them by 60 ms or
  // more.
  const QStringList reading{cameras_server.rtmp("a"), cameras_server.rtsp("b"), cameras_server.srt_read("c"),
                            udp};
  const QStringList sending{cameras_server.rtmp("a"), cameras_server.rtsp("b"), cameras_server.rtmp("c"),
                            udp};
  std::array<std::optional<Sender>, 4> senders;
  const auto start = [&](int camera, const QString& file = {}) {
    senders.at(camera).emplace(sending[camera],
                               looped(folder.path(file.isEmpty() ? QString("cam%1.mp4").arg(camera) : file)));
  };
  for (int i = 0; i < 4; ++i) {
    start(i);
    project.sources[i] = live_source(reading[i].toStdString());
  }
  save_project(project, folder.path("stage.seamline").toStdString(), Overwrite::allow);

  std::optional<Background> garbage;
  bool larger = false;
  const std::vector<Fault> faults{
      {"camera 0, with the sound, is killed", [&] { senders[0]->kill(); }, [&] { start(0); }},
      {"camera 1 returns at another size", [&] { senders[1]->kill(); },
       [&] { start(1, (larger = !larger) ? "larger.mp4" : ""); }},
      {"camera 2 stalls", [&] { senders[2]->stall(); }, [&] { start(2); }},
      {"camera 3 sends garbage",
       [&] {
         garbage.emplace("ffmpeg", QProcess::splitCommand(
                                       "-v error -re -f lavfi -i anoisesrc=r=8000:seed=1 -f s16le " + udp));
       },
       [&] { garbage.reset(); }},
      {"the destination is killed", [&] { show_server.process().kill(); }, [&] { show_server.restart(); }},
      {"the cameras' server stalls", [&] { cameras_server.process().stall(); },
       [&] {
         cameras_server.process().resume();
         for (int i = 0; i < 3; ++i) start(i);
       }},
      {"the destination stalls", [&] { show_server.process().stall(); },
       [&] { show_server.process().resume(); }}};

  QProcess show;
  show.setWorkingDirectory(folder.path());
  show.setProcessChannelMode(QProcess::ForwardedErrorChannel);
  show.start(program(), {"live", "stage.seamline", "--json", "--quiet", "-o", "show.mkv", "show.m3u8",
                         show_server.rtmp("live/show"), "--duration", QString::number(60 * minutes)});
  const auto began = std::chrono::steady_clock::now();
  std::vector<double> memory;
  for (int minute = 0; minute < minutes; ++minute) {
    const Fault& fault = faults[minute % faults.size()];
    std::this_thread::sleep_until(began + 60s * minute + 20s);
    fault.begin();
    std::this_thread::sleep_for(1s * kFaultSeconds);
    fault.end();
    std::this_thread::sleep_until(began + 60s * minute + 55s);
    memory.push_back(status_of(show.processId(), "VmRSS") / 1024);
    fmt::print("minute {:2}  {:6.1f} MiB  {:2} threads  {}\n", minute + 1, memory.back(),
               status_of(show.processId(), "Threads"), fault.name);
    std::fflush(stdout);
  }
  if (!show.waitForFinished(60'000) || show.exitStatus() != QProcess::NormalExit || show.exitCode() != 0)
    throw Error("the show failed");
  const QJsonObject result = QJsonDocument::fromJson(show.readAllStandardOutput()).object();
  const auto live = std::ranges::count_if(result["inputs"].toArray(),
                                          [](const QJsonValue& input) { return input["state"] == "live"; });
  fmt::print("{} frames, {} dropped; {} of 4 cameras live at the end\n", result["frames"].toInt(),
             result["dropped"].toInt(), live);

  const std::vector<Beep> beeps = beeps_in(folder, "show.mkv");
  if (std::ssize(beeps) < 20 * minutes) throw Error("only {} beeps have a flash", beeps.size());
  std::vector<double> offsets;
  for (const Beep& beep : beeps) {
    offsets.push_back(std::abs(beep.late_seconds));
    if (offsets.back() > kMostOffsetSeconds)
      fmt::print("  at {:.1f} s the sound is {:.0f} ms late\n", beep.seconds, 1000 * beep.late_seconds);
  }
  std::ranges::sort(offsets);
  fmt::print(
      "sound from picture over {} beeps: median {:.1f} ms, 99% within {:.1f} ms, worst {:.1f} ms (target "
      "{:.0f})\n",
      offsets.size(), 1000 * offsets[offsets.size() / 2], 1000 * offsets[offsets.size() * 99 / 100],
      1000 * offsets.back(), 1000 * kMostOffsetSeconds);
  const std::size_t round = std::min(faults.size(), memory.size());
  const double growth =
      std::ranges::max(std::span(memory).last(round)) - std::ranges::max(std::span(memory).first(round));
  fmt::print("memory grew by {:.1f} MiB from the first {} minutes to the last (at most {})\n", growth, round,
             kMostGrowthMib);
  return live == 4 && offsets.back() <= kMostOffsetSeconds && growth <= kMostGrowthMib;
}

}  // namespace

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  try {
    const int minutes = argc > 1 ? QString(argv[1]).toInt() : 30;
    if (minutes < 1) throw Error("usage: seamline-soak [MINUTES]");
    if (mediamtx_program().isEmpty()) throw Error("it needs MediaMTX; name it in SEAMLINE_MEDIAMTX");
    return soak(minutes) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "seamline-soak: {}\n", error.what());
    return 1;
  }
}
