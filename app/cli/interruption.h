#pragma once

#include <stop_token>
#include <thread>

namespace farfield {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP ask the job to stop, so that it leaves no half-written file. On
/// destruction the signal is raised again, which tells a calling shell to stop as well.
class Interruption {
public:
    Interruption();
    ~Interruption();

    std::stop_token token() const { return m_source.get_token(); }

private:
    std::stop_source m_source;
    std::jthread m_watcher;
};

/// Gives stopped jobs 0.7 s to unwind, and then ends the process without them: a driver that is building a kernel
/// cannot be interrupted.
void endProcessSoon();

}  // namespace farfield
