#pragma once

namespace farfield {

class Command;

void runScatter(Command& command);

}  // namespace farfield
