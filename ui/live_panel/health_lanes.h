#pragma once

#include <QWidget>
#include <deque>
#include <vector>

namespace seamline {

class Document;

/// The last two minutes of each live input, and of what is sent, with the present at the right.
class HealthLanes : public QWidget {
  Q_OBJECT

 public:
  enum class Health : std::uint8_t { off, good, dropping, down };

  explicit HealthLanes(const Document& document);

  /// For each source, and then for the outputs. Oldest first.
  [[nodiscard]] const std::deque<Health>& history(int lane) const { return lanes_.at(lane).history; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Lane {
    std::deque<Health> history;
    std::int64_t lost = 0;  ///< Pictures, in all.
    void add(Health health, std::int64_t lost_now);
  };

  void sample();

  const Document& document_;
  std::vector<Lane> lanes_;
};

}  // namespace seamline
