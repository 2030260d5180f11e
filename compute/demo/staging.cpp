#include "compute/demo/staging.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

namespace seamline::demo {

Staging::Lock::~Lock() {
  if (descriptor >= 0) close(descriptor);
}

Staging::Staging(std::filesystem::path folder, std::vector<std::string> names, Overwrite overwrite,
                 const Progress& progress)
    : folder_(std::move(folder)), names_(std::move(names)) {
  std::error_code error;
  create_directories(folder_, error);
  if (error) throw Error("cannot make the folder {}: {}", folder_.string(), error.message());
  lock_.descriptor = open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  while (flock(lock_.descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    progress.check();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  for (const std::string& name : names_) const AtomicFile trial(folder_ / name, overwrite);

  path_ = absolute(folder_) / ".seamline-demo";
  remove_all(path_, error);
  create_directory(path_, error);
  if (error) throw_write_error(folder_, error.value());
}

Staging::~Staging() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

void Staging::commit() const {
  for (const std::string& name : names_) {
    std::error_code error;
    rename(path_ / name, folder_ / name, error);
    if (error) throw_write_error(folder_ / name, error.value());
  }
}

}  // namespace seamline::demo
