// Moves pictures between padded rows and files without a packed copy. Private to compute/media.
#pragma once

#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <span>
#include <vector>

namespace seamline::media {

/// Adds a stretch of memory, joining it to the last one where they touch.
inline void append_piece(std::vector<iovec>& pieces, void* data, std::size_t bytes) {
  if (!pieces.empty() && static_cast<char*>(pieces.back().iov_base) + pieces.back().iov_len == data) {
    pieces.back().iov_len += bytes;
  } else if (bytes > 0) {
    pieces.push_back({data, bytes});
  }
}

/// Calls `transfer`, which is readv or writev, until all the pieces are done. Returns 0 or an errno value:
/// ENODATA if a file ends early.
inline int transfer_pieces(decltype(&readv) transfer, int descriptor, std::span<iovec> pieces) {
  while (!pieces.empty()) {
    const ssize_t result =
        transfer(descriptor, pieces.data(), static_cast<int>(std::min<std::size_t>(pieces.size(), IOV_MAX)));
    if (result < 0 && errno == EINTR) continue;
    if (result <= 0) return result < 0 ? errno : ENODATA;
    auto done = static_cast<std::size_t>(result);
    for (; !pieces.empty() && done >= pieces.front().iov_len; pieces = pieces.subspan(1)) {
      done -= pieces.front().iov_len;
    }
    if (done > 0)
      pieces.front() = {static_cast<char*>(pieces.front().iov_base) + done, pieces.front().iov_len - done};
  }
  return 0;
}

}  // namespace seamline::media
