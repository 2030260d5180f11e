#pragma once

#include "ui/widgets/panel.h"

namespace seamline {

/// The selected camera's exposure, white balance and vignetting.
class ColourPanel : public Panel {
 public:
  explicit ColourPanel(Document& document, QWidget* parent = nullptr);

 private:
  void add_balance();
  void add_vignetting();
};

}  // namespace seamline
