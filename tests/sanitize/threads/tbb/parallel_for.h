// Takes the place of TBB's loops under ThreadSanitizer. That cannot see how an uninstrumented TBB hands work
// over, so it would report every loop, and suppressing those reports would hide the true races in them.
#pragma once

#include <tbb/blocked_range.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <future>

namespace tbb {

inline thread_local bool is_helping = false;

/// Neighbouring steps go to different threads, with nothing to order them.
template <class Index, class Body>
void parallel_for(Index first, Index end, Index step, const Body& body) {
  const auto threads = static_cast<Index>(is_helping ? 1 : std::min(this_task_arena::max_concurrency(), 2));
  const auto take = [&](Index share) {
    for (Index i = first + share * step; i < end; i += threads * step) body(i);
  };
  std::future<void> other;
  if (threads > 1 && first + step < end) {
    other = std::async(std::launch::async, [&] {
      is_helping = true;
      take(1);
    });
  }
  take(0);
  if (other.valid()) other.get();
}

template <class Index, class Body>
void parallel_for(Index first, Index end, const Body& body) {
  parallel_for(first, end, Index{1}, body);
}

template <class Index, class Body>
void parallel_for(const blocked_range<Index>& range, const Body& body) {
  const auto grain = static_cast<Index>(range.grainsize());
  parallel_for(range.begin(), range.end(), grain,
               [&](Index i) { body(blocked_range<Index>(i, std::min(i + grain, range.end()))); });
}

}  // namespace tbb
