# What `cmake --install` and `cpack` deliver. docs/install.md lists it.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})
set(doc ${data}/doc/seamline)
set(made ${CMAKE_CURRENT_BINARY_DIR})

set(SEAMLINE_MAINTAINER "The Seamline contributors <noreply@seamline.example>"
  CACHE STRING "Who answers for the Debian package, as NAME <ADDRESS>")
string(TIMESTAMP today "%a, %d %b %Y 00:00:00 +0000" UTC)
configure_file(changelog.in changelog @ONLY)

file(READ ${PROJECT_SOURCE_DIR}/LICENSE licence)
set(cuda_notice "")
if(SEAMLINE_WITH_CUDA)
  set(cuda_notice "\nIt also holds the CUDA runtime, which NVIDIA lets programs redistribute under\n")
  string(APPEND cuda_notice "the CUDA Toolkit's licence agreement.\n")
endif()
configure_file(copyright.in copyright @ONLY)

# The program writes its own manual page and completions, so they always match its options.
install(CODE "set(program [[$<TARGET_FILE:seamline>]])
  set(made [[${made}]])")
install(SCRIPT generate.cmake)

install(TARGETS seamline)
install(FILES seamline.desktop DESTINATION ${data}/applications)
install(FILES seamline.xml DESTINATION ${data}/mime/packages)
install(FILES ../resources/icons/seamline.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES ${made}/seamline.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/seamline.bash DESTINATION ${data}/bash-completion/completions RENAME seamline)
install(FILES ${made}/seamline.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh reads one of these folders under /usr, and the other under /usr/local.
install(CODE "set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
    set(folder vendor-completions)
  endif()
  file(INSTALL [[${made}/_seamline]] DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${data}/zsh/\${folder}\")")
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE ${made}/copyright ${made}/changelog.gz
  DESTINATION ${doc})
install(DIRECTORY ../docs DESTINATION ${doc})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME seamline)
set(CPACK_PACKAGE_CONTACT ${SEAMLINE_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "studio that stitches video into 360° panoramas")
set(CPACK_PACKAGE_DESCRIPTION_FILE ${CMAKE_CURRENT_SOURCE_DIR}/description.txt)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGING_INSTALL_PREFIX /usr)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded while it runs. The X11, SVG and multimedia plugins come with the Qt libraries that it links to.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-inter, libgl1, libgl1-mesa-dri, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, hicolor-icon-theme, qt6-wayland, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client")
include(CPack)
