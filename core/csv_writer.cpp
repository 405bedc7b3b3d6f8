#include "core/csv_writer.h"

#include <QIODevice>
#include <QRegularExpression>
#include <algorithm>
#include <vector>

#include "core/output_file.h"
#include "core/parallel.h"

namespace farfield {

CsvRow& CsvRow::operator<<(const QString& text) {
    static const QRegularExpression formula(R"(\A[=+\-@\t\r])");
    static const QRegularExpression special("[\",\r\n]");
    QString cell = text.contains(formula) ? '\'' + text : text;
    if (cell.contains(special)) cell = '"' + cell.replace('"', "\"\"") + '"';
    return verbatim(cell.toStdString());
}

CsvRow& CsvRow::verbatim(std::string_view cell) {
    *std::copy(cell.begin(), cell.end(), room(cell.size() + 1)) = m_separator;
    m_used += cell.size() + 1;
    return *this;
}

CsvWriter::CsvWriter(QIODevice& file, const QStringList& header) : m_file(file) {
    append(1, [&](std::size_t, CsvRow& row) {
        for (const QString& name : header) row << name;
    });
}

void CsvWriter::append(std::size_t rowCount, const FillRow& fill, const JobControl& control) {
    constexpr std::size_t kBlockRows = 8192;
    std::vector<CsvRow> blocks(4 * coreCount());
    for (std::size_t first = 0; first < rowCount; first += blocks.size() * kBlockRows) {
        control.report("Writing", double(first) / double(rowCount));
        parallelFor(blocks.size(), [&](std::size_t block) {
            // A local, since neighbours in the vector share a cache line.
            CsvRow rows = std::move(blocks[block]);
            rows.m_used = 0;
            rows.m_separator = m_separator;
            const std::size_t begin = first + block * kBlockRows;
            for (std::size_t index = begin; index < std::min(begin + kBlockRows, rowCount); ++index) {
                fill(index, rows);
                rows.endRow();
            }
            blocks[block] = std::move(rows);
        });
        for (const CsvRow& block : blocks) m_file.write(block.m_text.data(), qint64(block.m_used));
    }
}

void writeCsv(const QString& path, const QStringList& header, std::size_t rowCount, const CsvWriter::FillRow& fill,
              const JobControl& control) {
    writeWholeFile(path, [&](QIODevice& file) { CsvWriter(file, header).append(rowCount, fill, control); });
}

}  // namespace farfield
