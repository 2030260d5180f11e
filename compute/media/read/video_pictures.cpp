// A video's chapters as one take.
#include <algorithm>
#include <utility>

#include "compute/media/read/video_file.h"

namespace seamline::media {
namespace {

class VideoPictures final : public Pictures {
 public:
  VideoPictures(const Source& source, const ReadContext& context)
      : source_(source),
        context_(context),
        file_(std::make_unique<VideoFile>(source.files.front(), source, context)),
        info_(file_->info()) {
    const ReadContext probing;
    for (std::size_t i = 1; i < source.files.size(); ++i) {
      const SourceInfo chapter = VideoFile(source.files[i], source, probing).info();
      if (chapter.detected.size != info_.detected.size) {
        throw read_error(source.files[i],
                         fmt::format("its pictures have another size than those of {}, so it is no chapter "
                                     "of that take",
                                     source.files.front().filename().string()));
      }
      starts_.push_back(info_.duration_seconds);
      info_.duration_seconds = info_.duration_seconds + chapter.duration_seconds;
    }
  }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  [[nodiscard]] DecoderInfo decoder() const override { return file_->decoder(); }

  SourceFrame read(Rational time_seconds, const std::stop_token& stop, Deadline deadline) override {
    // A chapter's first picture is the nearest from half a frame before it.
    const Rational ahead = time_seconds + Rational(1, 2) / info_.detected_rate;
    const auto chapter = static_cast<std::size_t>(
        std::lower_bound(starts_.begin() + 1, starts_.end(), ahead) - starts_.begin() - 1);
    if (chapter != chapter_) {
      if (chapter != last_chapter_) last_file_.reset();
      if (!last_file_) last_file_ = std::make_unique<VideoFile>(source_.files.at(chapter), source_, context_);
      file_.swap(last_file_);
      last_chapter_ = std::exchange(chapter_, chapter);
    }
    SourceFrame frame = file_->read(time_seconds - starts_[chapter], stop, deadline);
    share_cache();
    frame.time_seconds = frame.time_seconds + starts_[chapter];
    return frame;
  }

  bool prepare(bool backwards) override {
    const bool worked = file_->prepare(backwards);
    share_cache();
    return worked;
  }

 private:
  void share_cache() {
    if (last_file_ && !last_file_->make_room_for(*file_)) last_file_.reset();
  }

  Source source_;
  const ReadContext& context_;
  std::unique_ptr<VideoFile> file_;
  SourceInfo info_;
  std::vector<Rational> starts_{0};
  std::size_t chapter_ = 0;
  /// The chapter that was read before this one, for as long as the cache has room for some of its pictures.
  std::unique_ptr<VideoFile> last_file_;
  std::size_t last_chapter_ = 0;
};

}  // namespace

std::unique_ptr<Pictures> open_video(const Source& source, const ReadContext& context) {
  return std::make_unique<VideoPictures>(source, context);
}

}  // namespace seamline::media
