#include "compute/jobs/farm/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>
#include <system_error>

#include "compute/core/clock.h"
#include "compute/core/descriptor.h"
#include "compute/core/error.h"

namespace seamline::farm {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string contents_of(const Descriptor& file) {
  std::string text(std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0), '\0');
  text.resize(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), 0), 0));
  return text;
}

}  // namespace

std::optional<ProgramOutcome> run_program(std::vector<std::string> words,
                                          std::vector<std::string> environment, const std::stop_token& stop) {
  const Descriptor out(memfd_create("out", MFD_CLOEXEC));
  const Descriptor err(memfd_create("err", MFD_CLOEXEC));
  if (!out || !err) throw Error("cannot run {}: {}", words.front(), std::generic_category().message(errno));
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, out.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, err.get(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  posix_spawnattr_setsigmask(&settings, &none);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, words.front().c_str(), &files, &settings,
                                   pointers_to(words).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  if (failure == ENOENT) return std::nullopt;
  if (failure != 0) throw Error("cannot run {}: {}", words.front(), std::generic_category().message(failure));

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (sleep_for(0.01, stop)) continue;
    kill(-child, SIGKILL);
    waitpid(child, &status, 0);
    throw Cancelled();
  }
  return ProgramOutcome{status == 0, contents_of(out), contents_of(err)};
}

}  // namespace seamline::farm
