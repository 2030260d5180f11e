#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/device/device.h"

namespace seamline {

/// How an export is shared out on Slurm. None of it changes the film.
struct FarmOptions {
  int chunks = 1;
  int throttle = 0;                      ///< The most chunks that run at once; 0 for no limit.
  std::vector<std::string> sbatch;       ///< Words for sbatch, for the chunks and the join.
  std::vector<std::string> join_sbatch;  ///< For the join alone, after those.
  DeviceChoice device = DeviceChoice::automatic;
  bool keep_chunks = false;
  std::filesystem::path program;  ///< The seamline that the nodes run; empty for this one.
};

}  // namespace seamline
