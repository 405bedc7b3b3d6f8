# Run by CPack on the staged files: adds what Debian asks of a package beyond `cmake --install`.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(doc ${share}/doc/farfield)

file(WRITE ${doc}/copyright "Copyright (C) the Farfield maintainers

Farfield is free software under the GNU General Public License, version 3 or
later: see /usr/share/common-licenses/GPL-3.
")
foreach(package IN ITEMS libhdf5-dev libeigen3-dev libtomlplusplus-dev opencl-clhpp-headers)
    file(READ /usr/share/doc/${package}/copyright terms)
    file(APPEND ${doc}/copyright "\n\nThe program contains code from ${package}, under these terms:\n\n${terms}")
endforeach()

file(RENAME ${doc}/CHANGELOG.md ${doc}/NEWS)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog "farfield (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * NEWS.gz lists the changes.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")
execute_process(COMMAND gzip -9n ${doc}/NEWS ${doc}/changelog ${share}/man/man1/farfield.1 COMMAND_ERROR_IS_FATAL ANY)
