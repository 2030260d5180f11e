seamline_library(widgets
  SOURCES
    commands.cpp controls.cpp file_dialog.cpp form_dialog.cpp job_button.cpp job_view.cpp key_control.cpp
    language.cpp notice_bar.cpp panel.cpp question.cpp scrolling.cpp section.cpp table.cpp theme.cpp
    value_slider.cpp wait.cpp
    ${PROJECT_SOURCE_DIR}/resources/resources.qrc
  PUBLIC seamline_document Qt6::Widgets
  PRIVATE Qt6::Svg)
set_target_properties(seamline_widgets PROPERTIES AUTOMOC ON AUTORCC ON)
