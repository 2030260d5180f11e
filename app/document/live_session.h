#pragma once

#include <QObject>
#include <QTimer>
#include <future>
#include <set>

#include "compute/jobs/show/show.h"
#include "compute/media/live/capture_devices.h"

namespace seamline {

class Document;
class KnockWatch;

/// The running cameras of a document's live project, and the show that is made from them. An address, a
/// device or a pipe is opened only once the user has typed it or connected to it; files played as if live
/// need no such word. No call waits for a camera or a destination. GUI thread only.
class LiveSession : public QObject {
  Q_OBJECT

 public:
  /// inputs(), show() and knocked() are refreshed this often.
  static constexpr std::chrono::milliseconds kPollInterval{250};

  /// The document owns it.
  explicit LiveSession(Document& document);
  /// Waits until the recordings are whole.
  ~LiveSession() override;

  /// Nothing runs until there is one.
  void set_device(std::shared_ptr<Device> device);

  [[nodiscard]] bool is_allowed(const Source& source) const;
  /// The sources that have not been allowed.
  [[nodiscard]] std::vector<int> waiting() const;
  /// Takes the user's word for these sources' addresses, until another project is open.
  void allow(std::span<const Source> sources);
  [[nodiscard]] bool can_hang_up() const { return rig_ && !allowed_.empty() && !on_air(); }
  void hang_up();

  /// Null unless the cameras are running.
  [[nodiscard]] const std::shared_ptr<LiveRig>& rig() const { return rig_; }
  /// As the last poll found it. Blank for a source that is not running.
  [[nodiscard]] const InputState& input(int source) const;
  [[nodiscard]] const ShowStatus& show() const { return status_; }
  /// Cameras that have been turned since their seams last fitted.
  [[nodiscard]] const std::vector<int>& knocked() const { return knocked_; }
  /// Whether the source has a password that this user has never typed.
  [[nodiscard]] bool lacks_secrets(int source) const { return locked_.contains(source); }

  /// These do nothing without a rig.
  void set_streaming(bool on);
  void set_recording(bool on);
  [[nodiscard]] bool on_air() const { return status_.streaming || status_.recording; }
  /// The project's, or else the user's folder of videos.
  [[nodiscard]] static std::filesystem::path recording_folder(const Project& project);

  /// The name of the undo step by which a camera that joins late takes its true size.
  [[nodiscard]] static QString fitting_step() { return tr("Fit camera"); }

  /// Asks the machine for its cameras, on any thread.
  std::function<std::vector<CaptureDevice>()> list_devices = capture_devices;

 signals:
  void rig_changed();
  /// Anything here may have changed.
  void changed();
  /// It comes after changed(), at a steady rate while there is a rig.
  void polled();
  void noted(const QString& text);
  /// The file that Record started is whole.
  void recorded(const seamline::OutputStatus& recording, const std::filesystem::path& cameras_folder);

 private:
  void follow();
  void open();
  void close();
  void look();
  void fit_guessed_cameras();
  void find_locked(const Project& project);
  void report_recordings(const ShowStatus& before);

  Document& document_;
  std::shared_ptr<Device> device_;
  std::set<std::filesystem::path> allowed_;
  std::shared_ptr<LiveRig> rig_;
  std::unique_ptr<Show> show_;
  std::unique_ptr<KnockWatch> watch_;
  std::vector<std::future<void>> closing_;
  QTimer poll_;

  std::vector<Source> sources_;  ///< As they were last followed.
  std::set<int> locked_;
  std::set<std::filesystem::path> fitted_;
  std::vector<InputState> inputs_;
  ShowStatus status_;
  std::vector<int> knocked_;
};

/// Whether this user has what an address needs. It reads their file of secrets.
[[nodiscard]] bool has_secrets(const Destination& destination);

}  // namespace seamline
