#pragma once

#include <QString>
#include <stdexcept>

namespace farfield {

/// A failure with a one-line message for the user. The command line exits with status 1.
class Error : public std::runtime_error {
public:
    explicit Error(const QString& message) : std::runtime_error(message.toStdString()) {}
    QString message() const { return QString::fromUtf8(what()); }
};

/// A wrong call or bad input. The command line exits with status 2.
class InputError : public Error {
public:
    using Error::Error;
};

}  // namespace farfield
