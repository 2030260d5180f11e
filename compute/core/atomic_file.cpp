#include "compute/core/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "compute/core/error.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

/// The temporaries that exist. The mutex is held while one is made or renamed.
struct Unfinished {
  std::recursive_mutex mutex;
  std::map<fs::path, fs::path> files;  ///< With their targets.
  std::set<fs::path> tidied_folders;
};

Unfinished& unfinished() {
  static Unfinished list;
  return list;
}

std::string write_failure(const fs::path& target, int error_number) {
  switch (error_number) {
    case EEXIST: return "it already exists; choose another name, or allow it with --overwrite";
    case ENOENT:
    case ENOTDIR:
      return fmt::format("the folder {} does not exist; create it first",
                         target.has_parent_path() ? target.parent_path().string() : ".");
    case EISDIR: return "it is a folder; give a file name";
    case EACCES:
    case EPERM:
    case EROFS: return "it or its folder is read-only; choose another place";
    case ENOSPC:
    case EDQUOT: return "the disk is full; free some space or choose another disk";
    case EFBIG: return "the file is larger than this disk or account allows";
    default: return std::generic_category().message(error_number);
  }
}

/// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path past_links(const fs::path& target) {
  std::error_code error;
  fs::path path = fs::absolute(target, error);
  while (fs::is_symlink(path, error)) path = path.parent_path() / fs::read_symlink(path, error);
  return path;
}

/// A temporary's name is the prefix, then its machine, its process and a random number in hexadecimal.
constexpr std::string_view kPrefix = ".seamline-";
constexpr std::size_t kDigits = 8;

/// Tells apart all that may share a disk but not their process numbers: machines, boots and containers.
std::uint32_t this_machine() {
  static const auto number = [] {
    std::string boot;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
    std::error_code error;
    const std::string processes = fs::read_symlink("/proc/self/ns/pid", error);
    return static_cast<std::uint32_t>(boot.empty() || error ? std::random_device()()
                                                            : std::hash<std::string>()(boot + processes));
  }();
  return number;
}

/// The machine and the process of a temporary. Nothing for any other file.
std::optional<std::pair<std::uint32_t, pid_t>> owner_of(std::string_view name) {
  if (!name.starts_with(kPrefix)) return std::nullopt;
  const std::string_view digits = name.substr(kPrefix.size(), name.find('.', 1) - kPrefix.size());
  if (digits.size() != 3 * kDigits || digits.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return std::nullopt;
  std::pair<std::uint32_t, pid_t> owner;
  std::from_chars(&digits[0], &digits[kDigits], owner.first, 16);
  std::from_chars(&digits[kDigits], &digits[2 * kDigits], owner.second, 16);
  return owner;
}

/// Removes the temporaries of processes that were killed. One on another machine cannot be asked, and is
/// taken for dead once it has written nothing here for a week. `fresh` tells the time by the disk's clock.
void remove_litter(const fs::path& fresh) {
  struct Litter {
    std::vector<fs::path> files;
    fs::file_time_type newest = fs::file_time_type::min();
  };
  std::map<std::pair<std::uint32_t, pid_t>, Litter> owners;
  std::error_code error;
  const fs::file_time_type now = last_write_time(fresh, error);
  if (error) return;
  for (fs::directory_iterator entry(fresh.parent_path(), error); !error && entry != end(entry);
       entry.increment(error)) {
    const auto owner = owner_of(entry->path().filename().native());
    if (!owner) continue;
    std::error_code gone;
    const fs::file_time_type written = entry->last_write_time(gone);
    if (gone) continue;
    owners[*owner].files.push_back(entry->path());
    owners[*owner].newest = std::max(owners[*owner].newest, written);
  }
  for (const auto& [owner, litter] : owners) {
    const bool dead = owner.first == this_machine() ? kill(owner.second, 0) != 0 && errno == ESRCH
                                                    : litter.newest < now - std::chrono::weeks(1);
    if (!dead) continue;
    for (const fs::path& file : litter.files) unlink(file.c_str());
  }
}

/// Whether it is the first time that this process asks.
bool is_untidied(const fs::path& folder) {
  const std::scoped_lock lock(unfinished().mutex);
  return unfinished().tidied_folders.insert(folder).second;
}

/// A job may hand a temporary to a writer as its output, and the user knows only the job's target.
fs::path named_target(const fs::path& file) {
  const std::scoped_lock lock(unfinished().mutex);
  const auto found = unfinished().files.find(file);
  return found == unfinished().files.end() ? file : found->second;
}

/// Of a fixed length, since the target's own name may already be as long as a name can be.
std::string hidden_name(const fs::path& target) {
  constexpr std::size_t kLongestExtension = 16;
  return fmt::format("{}{:08x}{:08x}{:08x}{}", kPrefix, this_machine(), getpid(), std::random_device()(),
                     target.extension().string().substr(0, kLongestExtension));
}

/// Returns 0, or -1 with errno set.
int rename_file(const fs::path& from, const fs::path& to, Overwrite overwrite) {
  if (overwrite == Overwrite::refuse) {
    const int result = renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE);
    // Network file systems lack the flag; there, the constructor's test has to do.
    if (result == 0 || (errno != EINVAL && errno != ENOSYS)) return result;
  }
  return std::rename(from.c_str(), to.c_str());
}

}  // namespace

void throw_write_error(const fs::path& target, int error_number) {
  throw Error("cannot write {}: {}", named_target(target).string(), write_failure(target, error_number));
}

void discard_unfinished_files() {
  unfinished().mutex.lock();
  for (const auto& [file, target] : unfinished().files) unlink(file.c_str());
}

AtomicFile::AtomicFile(fs::path target, Overwrite overwrite)
    : target_(std::move(target)), overwrite_(overwrite) {
  if (target_.empty()) throw Error("the output has no name");
  struct stat old {};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) throw_write_error(target_, errno);
  if (exists && S_ISDIR(old.st_mode)) throw_write_error(target_, EISDIR);

  if (exists && (S_ISCHR(old.st_mode) || S_ISFIFO(old.st_mode))) {
    temporary_ = fs::absolute(target_);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) throw_write_error(target_, errno);
    return;
  }
  if (exists && !S_ISREG(old.st_mode)) throw Error("cannot write {}: it is not a file", target_.string());
  if (exists && overwrite == Overwrite::refuse) throw_write_error(target_, EEXIST);
  if (exists && euidaccess(target_.c_str(), W_OK) != 0) throw_write_error(target_, errno);

  destination_ = past_links(target_);
  temporary_ = destination_.parent_path() / hidden_name(target_);
  const mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
  const std::scoped_lock lock(unfinished().mutex);
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor_ < 0) throw_write_error(target_, errno);
  pending_ = true;
  unfinished().files.emplace(temporary_, target_);
  // The umask may have taken bits away. A disk without permissions refuses, which does no harm.
  if (exists) fchmod(descriptor_, mode);
  if (is_untidied(temporary_.parent_path())) remove_litter(temporary_);
}

AtomicFile::AtomicFile(AtomicFile&& other) noexcept
    : target_(std::move(other.target_)),
      destination_(std::move(other.destination_)),
      temporary_(std::move(other.temporary_)),
      overwrite_(other.overwrite_),
      descriptor_(std::exchange(other.descriptor_, -1)),
      pending_(std::exchange(other.pending_, false)) {}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!pending_) return;
  unlink(temporary_.c_str());
  const std::scoped_lock lock(unfinished().mutex);
  unfinished().files.erase(temporary_);
}

void AtomicFile::write(std::string_view bytes) {
  assert(descriptor_ >= 0);
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_write_error(target_, errno);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void AtomicFile::close() {
  if (descriptor_ < 0) return;
  if (pending_ && fsync(descriptor_) != 0) throw_write_error(target_, errno);
  if (::close(std::exchange(descriptor_, -1)) != 0) throw_write_error(target_, errno);
}

void AtomicFile::commit() {
  close();
  if (!pending_) return;
  const std::scoped_lock lock(unfinished().mutex);
  if (rename_file(temporary_, destination_, overwrite_) != 0) throw_write_error(target_, errno);
  unfinished().files.erase(temporary_);
  pending_ = false;
}

}  // namespace seamline
