#include "app/cli/interruption.h"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>

namespace farfield {
namespace {

std::atomic<int> received = 0;

extern "C" void onSignal(int number) {
    received = number;
    std::signal(number, SIG_DFL);
}

void raiseReceived() {
    if (received != 0) std::raise(received);
}

}  // namespace

Interruption::Interruption() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(number, onSignal) == SIG_IGN) std::signal(number, SIG_IGN);
    }
    // A signal handler may not call request_stop().
    m_watcher = std::jthread([this](const std::stop_token& quit) {
        std::mutex mutex;
        std::condition_variable_any never;
        std::unique_lock lock(mutex);
        while (!quit.stop_requested() && received == 0) {
            never.wait_for(lock, quit, std::chrono::milliseconds(20), [] { return false; });
        }
        m_source.request_stop();
    });
}

Interruption::~Interruption() {
    raiseReceived();
}

void endProcessSoon() {
    std::thread([] {
        std::this_thread::sleep_for(std::chrono::milliseconds(700));
        raiseReceived();
        std::_Exit(0);
    }).detach();
}

}  // namespace farfield
