#pragma once

#include <filesystem>
#include <string_view>

namespace seamline {

enum class Overwrite { refuse, allow };

/// An output that appears under its name only once it is complete. It is written as a hidden file beside
/// its target, which commit() renames and the destructor otherwise removes.
///
/// A symbolic link is written through, and a replaced file keeps its permissions. A device or a named pipe
/// (/dev/null) is written directly, whatever `overwrite` says. Every failure throws an Error that names
/// the target.
class AtomicFile {
 public:
  /// Creates the empty temporary, so an output that cannot be written is found before any work is done.
  AtomicFile(std::filesystem::path target, Overwrite overwrite);
  AtomicFile(AtomicFile&& other) noexcept;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  /// Absolute, with the target's extension: for a library that opens the file itself.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

  /// Appends.
  void write(std::string_view bytes);
  /// Flushes to the disk and ends writing. It frees the descriptor, so any number of files may await
  /// commit(). Whoever opened temporary() closes it first.
  void close();
  /// Closes if need be, and gives the file its name.
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path destination_;  ///< The target, past any links.
  std::filesystem::path temporary_;
  Overwrite overwrite_;
  int descriptor_ = -1;
  bool pending_ = false;  ///< The temporary exists, and is ours to remove.
};

/// For a process that is about to be killed: removes every temporary. From then on, a thread that makes,
/// commits or drops an AtomicFile waits for ever.
void discard_unfinished_files();

/// Throws the Error for an errno value met while writing `target`: the cause, and its cure if there is one.
[[noreturn]] void throw_write_error(const std::filesystem::path& target, int error_number);

}  // namespace seamline
