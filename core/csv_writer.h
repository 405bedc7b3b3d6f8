#pragma once

#include <QStringList>
#include <charconv>
#include <cmath>
#include <functional>
#include <string>
#include <type_traits>

#include "core/job_control.h"

class QIODevice;

namespace farfield {

/// Takes a row's cells: `row << x << y`. Numbers read back exactly, in every locale; NaN leaves its cell empty.
class CsvRow {
public:
    template <class Number>
    requires std::is_arithmetic_v<Number> CsvRow& operator<<(Number number) {
        constexpr std::size_t kLongestNumber = 32;
        char* cell = room(kLongestNumber);
        char* end = std::isnan(number) ? cell : std::to_chars(cell, cell + kLongestNumber, number).ptr;
        *end = m_separator;
        m_used += end + 1 - cell;
        return *this;
    }

    /// Quoted where needed, and never taken for a formula by a spreadsheet.
    CsvRow& operator<<(const QString& text);
    /// A cell that is already formatted.
    CsvRow& verbatim(std::string_view cell);

private:
    friend class CsvWriter;

    char* room(std::size_t bytes) {
        if (m_used + bytes > m_text.size()) m_text.resize(2 * (m_used + bytes));
        return m_text.data() + m_used;
    }
    void endRow() { m_text[m_used - 1] = '\n'; }

    std::string m_text;
    std::size_t m_used = 0;
    char m_separator = ',';
};

class CsvWriter {
public:
    /// Called on all cores at once; it must add at least one cell.
    using FillRow = std::function<void(std::size_t index, CsvRow& row)>;

    CsvWriter(QIODevice& file, const QStringList& header);
    /// For rows of numbers in another program's layout, whose header the caller writes.
    CsvWriter(QIODevice& file, char separator) : m_file(file), m_separator(separator) {}
    void append(std::size_t rowCount, const FillRow& fill, const JobControl& control = {});

private:
    QIODevice& m_file;
    char m_separator = ',';
};

/// Writes the file whole or not at all.
void writeCsv(const QString& path, const QStringList& header, std::size_t rowCount, const CsvWriter::FillRow& fill,
              const JobControl& control = {});

}  // namespace farfield
