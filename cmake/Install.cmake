# What `cmake --install` installs, and how CPack makes a Debian package of it.

include(GNUInstallDirs)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/farfield)

install(TARGETS farfield)
install(FILES resources/farfield.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
install(FILES resources/farfield.png DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/128x128/apps)
install(FILES resources/farfield-mime.xml DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/mime/packages RENAME farfield.xml)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The page is made at this stage because that runs the program, which a plain build need not be able to do.
install(CODE "
    cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${CMAKE_INSTALL_DOCDIR}/README.md\" OUTPUT_VARIABLE manual)
    execute_process(COMMAND \"${CMAKE_COMMAND}\" \"-DPROGRAM=$<TARGET_FILE:farfield>\" \"-DMANUAL=\${manual}\"
        \"-DPAGE=${PROJECT_BINARY_DIR}/farfield.1\" -P \"${CMAKE_CURRENT_LIST_DIR}/ManualPage.cmake\"
        COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/farfield.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME farfield)
set(CPACK_PACKAGE_CONTACT "Farfield maintainers <maintainers@farfield.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explorer of the Mandelbrot set and of small-angle scattering")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"One workspace zooms into the Mandelbrot set to any depth, and exports posters
and videos. The other shows the scattering of polydisperse, oriented
ellipsoids and fits it to measurements. Both compute on the CPU or on an
OpenCL device, in a window or from the command line.")
set(CPACK_STRIP_FILES ON)
# Installs into /usr under DESTDIR, so that the manual page names the real paths.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianPolicy.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS opencl-icd)
include(CPack)
