#pragma once

namespace farfield {

/// Runs the window until it is closed, and returns the exit status.
int launchWindow(int& argc, char* argv[]);

}  // namespace farfield
