// Real servers and cameras for the live tests, on loopback and free ports. Each ends with its object, and
// with the test program if that is killed.
#pragma once

#include <QProcess>
#include <QTemporaryDir>
#include <functional>

#include "tests/support/patience.h"
#include "tests/support/tools.h"

namespace seamline::test {

/// A loopback port that is free for TCP and UDP, as is the next. It is even.
[[nodiscard]] int free_port();

/// Polls, without an event loop, until `condition` holds. False if it never does.
[[nodiscard]] bool eventually(const std::function<bool()>& condition, double seconds = kPatienceMs / 1000.0);

/// A program that runs beside the test. It starts at once.
class Background {
 public:
  Background(QString program, QStringList arguments);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  /// With SIGKILL.
  void kill();
  /// Kills it first if it is running.
  void restart();
  /// Freezes it with its sockets open, and lets it go on.
  void stall();
  void resume();
  [[nodiscard]] bool running();
  /// Its standard output and error since it last started.
  [[nodiscard]] QByteArray log() const;

 private:
  QString program_;
  QStringList arguments_;
  QTemporaryDir folder_;
  QProcess process_;
};

/// FFmpeg as a camera. It sends to an rtsp, rtmp, srt or udp address, and serves one client at an http one.
class Sender : public Background {
 public:
  /// `input` is what FFmpeg gets between -re and the output, such as test_camera() or looped().
  Sender(const QString& address, const QStringList& input);
};

/// A moving test picture in H.264 with a keyframe every half second, and a tone in AAC.
[[nodiscard]] QStringList test_camera(const QString& size = "160x120", int rate = 20, bool sound = true);
/// A file's packets as they are, again and again.
[[nodiscard]] QStringList looped(const QString& file);

/// From SEAMLINE_MEDIAMTX, which scripts/test sets, or else the search path. Empty if it is missing.
[[nodiscard]] QString mediamtx_program();

/// Self-signed, for 127.0.0.1, by openssl.
void make_certificate(const QString& certificate, const QString& key);

/// MediaMTX. What is sent to a name by one protocol can be read by all.
class MediaServer {
 public:
  /// With a password, everyone must log in as "user", and the addresses below do. With `tls` it serves
  /// RTMPS too, which needs openssl. Returns once it listens.
  explicit MediaServer(QString password = {}, bool tls = false);

  [[nodiscard]] QString rtsp(const QString& name) const;
  [[nodiscard]] QString rtmp(const QString& name) const;
  [[nodiscard]] QString rtmps(const QString& name) const;
  /// Signed by itself, so it is trusted only where SSL_CERT_FILE names it.
  [[nodiscard]] QString certificate() const { return folder_.filePath("certificate.pem"); }
  [[nodiscard]] QString srt_read(const QString& name) const;
  [[nodiscard]] QString srt_publish(const QString& name) const;

  /// Whether something has been sent to the name since the server last started.
  [[nodiscard]] bool has_published(const QString& name) const;
  [[nodiscard]] Background& process() { return *process_; }
  /// On the same ports. Returns once it listens.
  void restart();

 private:
  void wait_until_listening();

  QString password_;
  int rtsp_port_ = free_port(), rtp_port_ = free_port(), rtmp_port_ = free_port(), srt_port_ = free_port();
  QTemporaryDir folder_;
  std::unique_ptr<Background> process_;
};

}  // namespace seamline::test

#define REQUIRE_MEDIAMTX()   \
  REQUIRE_PROGRAM("ffmpeg"); \
  if (seamline::test::mediamtx_program().isEmpty()) QSKIP("MediaMTX is not installed")
