#pragma once

namespace seamline {

class Panel;
class Section;

/// Where the sound of playback and export comes from.
Section* add_sound_section(Panel& panel, bool open);

}  // namespace seamline
