#pragma once

#include <QStringList>

namespace farfield {

/// `arguments` come without the program's name.
bool asksForWindow(const QStringList& arguments);

/// Returns the exit status, having printed any error.
int runSubcommand(const QStringList& arguments);

}  // namespace farfield
