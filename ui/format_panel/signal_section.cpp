#include <QComboBox>

#include "ui/format_panel/sections.h"

namespace seamline {
namespace {

template <class Enum>
struct Override {
  QString label;
  QString tooltip;
  QStringList names;  ///< In the order of the values.
  std::optional<Enum> FormatOverride::*given;
  Enum ColourSpec::*detected;
  bool (*matters)(const PixelFormatInfo&);
  bool SourceInfo::*guessed = nullptr;
};

/// The first item leaves the value to the file, and says what that is.
template <class Enum>
void add_override(Panel& panel, const FormatScope& scope, Section* section, const Override<Enum>& spec) {
  QComboBox* box = panel.add_choice(
      section, spec.label, spec.tooltip, QStringList{QString()} + spec.names,
      [&scope, spec](const Project& project) {
        const std::optional<Enum> value = scope.format(project).*spec.given;
        return value ? 1 + static_cast<int>(*value) : 0;
      },
      [&scope, spec](Project& project, int index) {
        scope.change(project, [&](FormatOverride& format) {
          format.*spec.given = index == 0 ? std::nullopt : std::optional(static_cast<Enum>(index - 1));
        });
      });
  panel.on_refresh([&scope, spec, box](const Project& project) {
    const std::optional<PixelFormat> pixels = scope.pixels(project);
    box->parentWidget()->setVisible(!pixels || spec.matters(describe(*pixels)));
    QString text = QObject::tr("Auto");
    if (const std::optional<SourceInfo>& info = scope.seen(project).state.info) {
      const bool guessed = spec.guessed != nullptr && *info.*spec.guessed;
      text = (guessed ? QObject::tr("Auto (%1, guessed)") : QObject::tr("Auto (%1)"))
                 .arg(spec.names.at(static_cast<int>(info->detected.colour.*spec.detected)));
    }
    box->setItemText(0, text);
  });
}

bool is_picture(const PixelFormatInfo& info) {
  return info.model != ColourModel::depth;
}

bool is_yuv(const PixelFormatInfo& info) {
  return info.model == ColourModel::yuv;
}

bool has_range(const PixelFormatInfo& info) {
  return is_yuv(info) || (info.model == ColourModel::grey && !info.is_float());
}

bool is_subsampled(const PixelFormatInfo& info) {
  return is_yuv(info) && info.chroma_shift_x > 0;
}

}  // namespace

void add_signal_section(Panel& panel, const FormatScope& scope) {
  Section* section = panel.add_section(QObject::tr("Signal"));
  add_override<ColourMatrix>(panel, scope, section,
                             {QObject::tr("Matrix"),
                              QObject::tr("From YUV to RGB. The wrong one shifts strong reds and greens."),
                              {"BT.601", "BT.709", "BT.2020"},
                              &FormatOverride::matrix,
                              &ColourSpec::matrix,
                              is_yuv,
                              &SourceInfo::matrix_guessed});
  add_override<ColourRange>(panel, scope, section,
                            {QObject::tr("Range"),
                             QObject::tr("Limited runs from 16 to 235. Choose it if blacks look grey, and "
                                         "Full if shadows and highlights clip."),
                             {QObject::tr("Limited"), QObject::tr("Full")},
                             &FormatOverride::range,
                             &ColourSpec::range,
                             has_range,
                             &SourceInfo::range_guessed});
  add_override<Transfer>(
      panel, scope, section,
      {QObject::tr("Curve"),
       QObject::tr("How the codes stand for light. A sensor's data is linear; PQ and HLG are HDR."),
       {"SDR", QObject::tr("Linear"), "PQ", "HLG"},
       &FormatOverride::transfer,
       &ColourSpec::transfer,
       is_picture});
  add_override<Primaries>(panel, scope, section,
                          {QObject::tr("Primaries"),
                           QObject::tr("The gamut. BT.2020 footage looks dull when it is read as BT.709."),
                           {"BT.709", "BT.2020"},
                           &FormatOverride::primaries,
                           &ColourSpec::primaries,
                           is_picture});
  add_override<ChromaSiting>(
      panel, scope, section,
      {QObject::tr("Chroma siting"),
       QObject::tr("Where colour samples lie. The wrong one leaves faint fringes on edges."),
       {QObject::tr("Left"), QObject::tr("Centre"), QObject::tr("Top left")},
       &FormatOverride::siting,
       &ColourSpec::siting,
       is_subsampled});
}

}  // namespace seamline
