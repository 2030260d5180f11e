#include "ui/export/preset_choices.h"

#include <QComboBox>
#include <QCoreApplication>

#include "app/document/paths.h"
#include "ui/export/export_types.h"

namespace seamline {
namespace {

struct Words {
  const char* title;
  const char* text;
};

/// The project's own, and then one for each ExportPreset.
constexpr auto kWords = std::to_array<Words>({
    {QT_TRANSLATE_NOOP("Presets", "Project settings"),
     QT_TRANSLATE_NOOP("Presets", "The picture of the Output panel, encoded as below.")},
    {QT_TRANSLATE_NOOP("Presets", "YouTube 360"),
     QT_TRANSLATE_NOOP("Presets", "The whole sphere, up to 8K, tagged as 360° and ready to upload.")},
    {QT_TRANSLATE_NOOP("Presets", "Headset"),
     QT_TRANSLATE_NOOP("Presets", "HEVC up to 5760×2880 at a bounded bit rate, to copy onto a headset.")},
    {QT_TRANSLATE_NOOP("Presets", "ProRes master"),
     QT_TRANSLATE_NOOP("Presets", "10-bit ProRes 422 HQ with uncompressed sound, for editing and grading.")},
    {QT_TRANSLATE_NOOP("Presets", "Still"),
     QT_TRANSLATE_NOOP("Presets", "The frame at the playhead. Choose a sequence for every frame.")},
    {QT_TRANSLATE_NOOP("Presets", "Cube faces"),
     QT_TRANSLATE_NOOP("Presets", "Six square files: front, back, left, right, up and down.")},
    {QT_TRANSLATE_NOOP("Presets", "Flat video"),
     QT_TRANSLATE_NOOP("Presets", "What the Frame panel's virtual camera sees, as ordinary video.")},
    {QT_TRANSLATE_NOOP("Presets", "ST maps"),
     QT_TRANSLATE_NOOP("Presets", "A float EXR for each camera, with its weight in alpha, for compositors.")},
});
static_assert(kWords.size() == kNames<ExportPreset>.size() + 1);

int index_of(PresetChoice preset) {
  return preset ? 1 + static_cast<int>(*preset) : 0;
}

std::string_view own_ending(const Project& project, bool moves) {
  if (!moves) return "-360.jpg";
  const auto codec = project.export_settings.codec;
  return codec == Codec::prores ? "-360.mov" : codec == Codec::ffv1 ? "-360.mkv" : "-360.mp4";
}

}  // namespace

QComboBox* preset_box(PresetChoice current) {
  auto* box = new QComboBox;
  for (const Words& words : kWords) box->addItem(QCoreApplication::translate("Presets", words.title));
  box->setCurrentIndex(index_of(current));
  return box;
}

PresetChoice preset_in(const QComboBox& box) {
  return box.currentIndex() <= 0 ? PresetChoice() : static_cast<ExportPreset>(box.currentIndex() - 1);
}

QString preset_text(PresetChoice preset) {
  return QCoreApplication::translate("Presets", kWords.at(index_of(preset)).text);
}

QString suggested_file(const QString& stem, PresetChoice preset, const Project& project, bool moves) {
  const std::filesystem::path ending = preset ? file_ending(*preset) : own_ending(project, moves);
  // As a video's name first, in which no percent sign numbers anything.
  return with_type(stem + to_text(ending.stem()) + ".mp4", export_types()[export_type_of(to_text(ending))]);
}

}  // namespace seamline
