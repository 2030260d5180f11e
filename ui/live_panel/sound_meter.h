#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>
#include <array>

namespace seamline {

class LiveSession;
class Preview;

/// The peaks of the show's sound, left over right, from -60 dB to full scale.
class SoundMeter : public QWidget {
  Q_OBJECT

 public:
  SoundMeter(const LiveSession& live, const Preview& preview, bool with_scale);

  /// Of the louder channel's bar.
  [[nodiscard]] double decibels() const { return std::max(channels_[0].bar, channels_[1].bar); }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  static constexpr double kFloor = -60;
  struct Channel {
    double bar = kFloor, mark = kFloor;
    double mark_age_seconds = 0;
  };

  void measure();
  [[nodiscard]] int x_of(double decibels) const;

  const LiveSession& live_;
  bool with_scale_;
  std::array<Channel, 2> channels_;
  QElapsedTimer since_;
  QTimer idle_;
};

}  // namespace seamline
