// Filming the demo takes seconds, so the suites of one run film each size once.
#pragma once

#include <QLockFile>

#include "app/document/paths.h"
#include "compute/core/error.h"
#include "compute/demo/demo.h"

namespace seamline::test {

/// As demo::write(). CTest names the folder that the suites share, and empties it before each run.
inline std::filesystem::path copy_demo(const std::filesystem::path& folder, const demo::Options& options) {
  const std::filesystem::path shared = to_path(qEnvironmentVariable("SEAMLINE_SHARED_FOOTAGE"));
  if (shared.empty()) return demo::write(folder, options);
  const auto [width, height] = options.camera_size;
  const std::filesystem::path master = shared / fmt::format("demo-{}x{}-{}", width, height, options.frames);
  create_directories(shared);
  QLockFile turn(to_text(master) + ".lock");
  turn.setStaleLockTime(0);
  if (!turn.lock()) throw Error("cannot lock {}", master.string());
  if (!exists(master / demo::kProjectName)) demo::write(master, options);
  create_directories(folder);
  copy(master, folder);
  return folder / demo::kProjectName;
}

}  // namespace seamline::test
