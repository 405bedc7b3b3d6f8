#pragma once

#include <sys/resource.h>

#include <csignal>

namespace farfield::test {

/// Makes writes past that size of a file fail, in this process and its children. Unlike a small disk, it needs no root.
inline void limitFileSize(rlim_t bytes = RLIM_INFINITY) {
    std::signal(SIGXFSZ, SIG_IGN);
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
}

}  // namespace farfield::test
