#pragma once

namespace farfield {

class Command;

/// The outputs' format tells whether the input is a location or measured data.
void runConvert(Command& command);

}  // namespace farfield
