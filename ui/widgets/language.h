#pragma once

class QAbstractSpinBox;

namespace seamline {

/// Loads the translations for the user's language, and keeps the C library's numbers in their plain form,
/// which FFmpeg and the file readers expect. Call it once, after making the application and before any
/// widget.
void follow_locale();

/// The field shows a decimal point, as all other text does, and takes the user's own decimal sign for one
/// too.
void take_either_decimal_sign(QAbstractSpinBox& field);

}  // namespace seamline
