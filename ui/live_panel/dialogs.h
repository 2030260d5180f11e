// The dialogs in which addresses are typed. Each returns nothing if the user cancels.
#pragma once

#include <QStringList>
#include <optional>

#include "app/document/loader.h"

class QWidget;

namespace seamline {

struct NewCameras {
  enum class Kind { typed, files, demo };
  Kind kind = Kind::typed;  ///< Or else the user would rather try something as if it were live.
  QStringList inputs;       ///< With their secrets.
  FormatOverride pipe_format;
};

/// Addresses and the machine's own cameras. Nothing is connected to.
[[nodiscard]] std::optional<NewCameras> ask_for_cameras(QWidget* parent, const LiveSession& live,
                                                        JobRunner& jobs);

/// What was typed for the last camera, since a rig's cameras often share it.
struct Login {
  QString user, password;
};

/// A live source with another address or password, whose secrets have been stored.
[[nodiscard]] std::optional<Source> ask_for_address(QWidget* parent, const Document& document, int source,
                                                    Login& login);

/// Likewise. One without an address is new.
[[nodiscard]] std::optional<Destination> ask_for_destination(QWidget* parent, const Project& project,
                                                             const Destination& destination);

}  // namespace seamline
