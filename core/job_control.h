#pragma once

#include <exception>
#include <functional>
#include <stop_token>

namespace farfield {

/// Unwinds a job that was cancelled or overtaken by a newer request.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// A job's link to whoever waits for it. The default never stops and reports to nobody.
struct JobControl {
    std::stop_token stop;
    /// Called on any of the job's threads. `stage` is a string literal; `fraction` is negative when unknown.
    std::function<void(const char* stage, double fraction)> onProgress;

    /// Jobs call this at least every few tens of milliseconds.
    void throwIfStopped() const {
        if (stop.stop_requested()) throw Cancelled();
    }

    void report(const char* stage, double fraction) const {
        throwIfStopped();
        if (onProgress) onProgress(stage, fraction);
    }
};

}  // namespace farfield
