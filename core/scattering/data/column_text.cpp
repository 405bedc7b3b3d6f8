#include "core/scattering/data/column_text.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <utility>
#include "core/error.h"
#include "core/parallel.h"
#include "core/scattering/data/column_headings.h"
#include "core/scattering/data/text_rows.h"

namespace farfield {
namespace {

constexpr std::size_t kRowsOfSureTable = 5;
constexpr std::size_t kRowsToSurvey = 2000;
constexpr std::size_t kBlockBytes = 1 << 19;
constexpr std::size_t kLinesKeptAbove = 200;
constexpr std::size_t kLongestHeaderLine = 4000;

QString toText(std::string_view text) {
    return QString::fromUtf8(text.substr(0, kLongestHeaderLine)).replace(QChar::Nbsp, ' ').trimmed();
}

/// Consecutive rows of numbers of one width. Blank lines and comments do not interrupt it.
struct Run {
    std::size_t firstLine = 0;
    std::size_t width = 0;
    std::size_t rows = 0;
    double firstValue = 0;
    double lastValue = 0;
    std::string_view textAbove;
};

std::vector<Run> surveyRuns(std::string_view text, char delimiter) {
    std::vector<Run> runs;
    RowParser parser(delimiter);
    LineReader lines(text);
    std::size_t surveyed = 0;
    std::string_view textAbove;
    bool interrupted = true;
    for (auto line = lines.next(); line && surveyed < kRowsToSurvey; line = lines.next()) {
        if (lines.lineNumber() > kMaxLinesAboveData + surveyed) {
            if (!runs.empty()) break;
            throw InputError(QString("found no rows of numbers in the first %1 lines").arg(kMaxLinesAboveData));
        }
        const TextRow& row = parser.parse(*line);
        if (row.kind == TextRow::Kind::Text) interrupted = true;
        if (row.kind == TextRow::Kind::Text || row.kind == TextRow::Kind::Comment) textAbove = *line;
        if (row.kind != TextRow::Kind::Numbers) continue;
        if (interrupted || runs.back().width != row.values.size()) {
            runs.push_back({lines.lineNumber(), row.values.size(), 0, row.values.front(), 0, textAbove});
        }
        ++runs.back().rows;
        runs.back().lastValue = row.values.front();
        interrupted = false;
        textAbove = {};
        ++surveyed;
    }
    return runs;
}

/// Headers hold stray rows of numbers. The table has the commonest width, and starts with its first long run, or with
/// short ones before it that lead up to its first q or stand below headings.
Run findTableStart(const std::vector<Run>& runs) {
    std::map<std::size_t, std::size_t> rowsByWidth;
    for (const Run& run : runs) rowsByWidth[run.width] += run.rows;
    std::size_t width = runs.back().width;
    for (const auto& [candidate, rows] : rowsByWidth) {
        if (rows > rowsByWidth[width]) width = candidate;
    }
    std::size_t longest = 0;
    for (const Run& run : runs) longest = std::max(longest, run.width == width ? run.rows : 0);
    const auto isHeaded = [&](const Run& run) { return !parseHeadings(toText(run.textAbove), width).empty(); };
    auto start = std::ranges::find_if(
        runs, [&](const Run& run) { return run.width == width && run.rows >= std::min(longest, kRowsOfSureTable); });
    for (auto run = start; run != runs.begin() && !isHeaded(*start);) {
        --run;
        const bool leadsUp = run->firstValue > 0 && run->lastValue < start->firstValue;
        if ((leadsUp && run->width <= width) || isHeaded(*run)) start = run;
    }
    Run table = *start;
    table.width = width;
    return table;
}

/// Rows that were left out for one reason.
struct LeftOut {
    std::size_t count = 0;
    std::size_t firstLine = 0;

    void add(std::size_t line) {
        if (count++ == 0) firstLine = line;
    }
    void add(const LeftOut& later) {
        if (count == 0) firstLine = later.firstLine;
        count += later.count;
    }
};

/// Whether a line that is no row of the table was probably meant as one: more digits than letters, and not only whole
/// numbers.
bool looksLikeRow(const TextRow& row, std::string_view line) {
    if (row.numberCount == 0 || (row.pointCell.empty() && row.commaCell.empty())) return false;
    const auto digits = std::ranges::count_if(line, [](char c) { return c >= '0' && c <= '9'; });
    return digits >=
           std::ranges::count_if(line, [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); });
}

/// A stretch of whole lines. Most of a large file is nothing but full rows, and those are parsed on all cores.
struct Block {
    std::string_view text;
    bool isPlain = false;
    std::size_t lineCount = 0;
    std::vector<double> values = {};  ///< Row by row, if it is plain.
    TextRow marks = {};               ///< One cell for each way of writing a number that it has.

    void parse(char delimiter, std::size_t width) {
        RowParser parser(delimiter);
        LineReader lines(text);
        values.clear();
        marks = {};
        isPlain = false;
        for (auto line = lines.next(); line; line = lines.next()) {
            const TextRow& row = parser.parse(*line);
            if (row.kind == TextRow::Kind::Blank) continue;
            if (row.numberCount != width || row.values.size() != width) return;
            values.insert(values.end(), row.values.begin(), row.values.end());
            for (const auto cell : {&TextRow::pointCell, &TextRow::commaCell, &TextRow::doubtfulCell}) {
                if ((marks.*cell).empty()) marks.*cell = row.*cell;
            }
        }
        isPlain = true;
        lineCount = lines.lineNumber();
    }
};

class TableBuilder {
public:
    TableBuilder(std::size_t width, char delimiter, std::size_t likelyRows, DataBudget& budget)
        : m_width(width), m_delimiter(delimiter), m_likelyRows(likelyRows), m_budget(budget) {}

    void addText(std::string_view line, const TextRow& row, std::size_t lineNumber) {
        if (looksLikeRow(row, line)) {
            m_pendingDamaged.add(lineNumber);
        } else if (m_tables.empty() && row.kind != TextRow::Kind::Comment) {
            m_pendingDamaged = {};  // Numbers above a title or headings belong to the header.
        }
        if (m_pendingText.size() == kLinesKeptAbove) m_pendingText.erase(m_pendingText.begin() + kLinesKeptAbove / 2);
        m_pendingText.push_back(line);
    }

    void addRow(const TextRow& row, std::size_t line) {
        requireOneDecimalMark(row, line);
        // Between blanks, a missing cell shifts the others; between delimiters, the last ones are simply empty.
        if (row.values.size() > m_width || (row.values.size() < m_width && m_delimiter == kBlanks)) {
            m_misshapen.add(line);
            return;
        }
        if (m_tables.empty() || (!m_pendingText.empty() && startsNewTable(row))) startTable();
        m_pendingText.clear();
        m_damaged.add(std::exchange(m_pendingDamaged, {}));
        DataTable& table = m_tables.back();
        DataBudget::requireShape(table.rowCount() + 1, m_width);
        m_budget.addValues(m_width);
        for (std::size_t i = 0; i < m_width; ++i) {
            table.columns[i].values.push_back(i < row.values.size() ? row.values[i]
                                                                    : std::numeric_limits<double>::quiet_NaN());
        }
    }

    /// False if the block must be read line by line, to find headings or the line of a fault.
    bool addBlock(const Block& block) {
        const bool hasPoints = !m_pointCell.empty() || !block.marks.pointCell.empty();
        const bool hasCommas = !m_commaCell.empty() || !block.marks.commaCell.empty();
        if (!block.isPlain || m_tables.empty() || !m_pendingText.empty() || (hasPoints && hasCommas)) return false;
        requireOneDecimalMark(block.marks, 0);
        DataTable& table = m_tables.back();
        DataBudget::requireShape(table.rowCount() + block.values.size() / m_width, m_width);
        m_budget.addValues(block.values.size());
        parallelFor(m_width, [&](std::size_t column) {
            std::vector<double> values = std::move(table.columns[column].values);
            for (std::size_t i = column; i < block.values.size(); i += m_width) values.push_back(block.values[i]);
            table.columns[column].values = std::move(values);
        });
        return true;
    }

    std::vector<DataTable> finish() {
        m_damaged.add(m_pendingDamaged);
        finishTable();
        return std::move(m_tables);
    }

private:
    void requireOneDecimalMark(const TextRow& row, std::size_t line) {
        if (!row.groupedCell.empty()) {
            throw InputError(QString("line %1: '%2' has a thousands separator; save the numbers without them")
                                 .arg(QString::number(line), toText(row.groupedCell)));
        }
        if (m_pointCell.empty()) m_pointCell = row.pointCell;
        if (m_commaCell.empty()) m_commaCell = row.commaCell;
        if (m_doubtfulCell.empty()) m_doubtfulCell = row.doubtfulCell;
        if (!m_pointCell.empty() && !m_commaCell.empty() && !m_doubtfulCell.empty()) {
            throw InputError(
                QString("line %1: the table has both '%2' and '%3', so '%4' is ambiguous; use one decimal mark and no "
                        "thousands separators")
                    .arg(QString::number(line), toText(m_pointCell), toText(m_commaCell), toText(m_doubtfulCell)));
        }
    }

    /// Headings that merely repeat, as at a page break, let q go on rising.
    bool startsNewTable(const TextRow& row) const {
        if (row.values.front() > m_tables.back().columns.front().values.back()) return false;
        return std::ranges::any_of(
            m_pendingText, [this](std::string_view line) { return !parseHeadings(toText(line), m_width).empty(); });
    }

    void startTable() {
        if (!m_tables.empty()) m_pendingDamaged = {};
        finishTable();
        m_budget.addDataSet();
        m_tables.emplace_back().columns.resize(m_width);
        for (DataColumn& column : m_tables.back().columns) column.values.reserve(m_likelyRows);
        m_likelyRows = 0;
        m_linesAbove.clear();
        for (const std::string_view line : m_pendingText) m_linesAbove << toText(line);
    }

    void finishTable() {
        if (m_tables.empty()) return;
        DataTable& table = m_tables.back();
        nameColumns(table, m_linesAbove);
        applyInstrumentHeader(table);
        if (m_misshapen.count > 0) {
            table.notes << QString("Left out %1 without %2, the first on line %3.")
                               .arg(counted(m_misshapen.count, "row"), counted(m_width, "column"))
                               .arg(m_misshapen.firstLine);
        }
        if (m_damaged.count > 0) {
            table.notes << QString("Left out %1 that may be damaged, the first on line %2.")
                               .arg(counted(m_damaged.count, "row"))
                               .arg(m_damaged.firstLine);
        }
        m_misshapen = m_damaged = {};
    }

    void applyInstrumentHeader(DataTable& table) const {
        static const QRegularExpression label(R"(^[#\s"]*(?:LABEL|Subtitle|Title)\s*:[\s,;]*(.*?)[\s,;"]*$)",
                                              QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression rkhFormat(R"(^3\s*\(F\d+\.\d+,)");
        static const QRegularExpression leadingCount(R"(^(\d+)\s)");
        for (qsizetype i = 0; i < m_linesAbove.size(); ++i) {
            if (const auto match = label.match(m_linesAbove[i]); match.hasMatch()) table.title = match.captured(1);
            if (i < 3 || !rkhFormat.match(m_linesAbove[i]).hasMatch()) continue;
            table.title = m_linesAbove[i - 3].simplified();
            if (table.find(ColumnRole::Dq)) table.doubts.clear();  // The format defines the fourth column.
            const std::size_t announced = leadingCount.match(m_linesAbove[i - 2]).captured(1).toULongLong();
            if (announced > table.rowCount()) {
                table.notes << QString("The header announces %1 points, but the file has %2.")
                                   .arg(announced)
                                   .arg(table.rowCount());
            }
        }
    }

    std::size_t m_width;
    char m_delimiter;
    std::size_t m_likelyRows;
    DataBudget& m_budget;
    std::vector<DataTable> m_tables;
    std::vector<std::string_view> m_pendingText;
    QStringList m_linesAbove;
    LeftOut m_misshapen;
    LeftOut m_damaged;
    LeftOut m_pendingDamaged;  ///< Among the pending text.
    std::string_view m_pointCell;
    std::string_view m_commaCell;
    std::string_view m_doubtfulCell;
};

/// Returns the number of lines.
std::size_t addLines(TableBuilder& builder, std::string_view text, std::size_t linesBefore, const Run& start,
                     char delimiter) {
    RowParser parser(delimiter);
    LineReader lines(text);
    for (auto line = lines.next(); line; line = lines.next()) {
        const TextRow& row = parser.parse(*line);
        if (row.kind == TextRow::Kind::Blank) continue;
        const bool isRow =
            row.kind == TextRow::Kind::Numbers ||
            (row.values.size() == start.width && (row.startsWithNumber || 2 * row.numberCount >= start.width)) ||
            (row.numberCount > 0 && !row.groupedCell.empty());
        if (isRow && linesBefore + lines.lineNumber() >= start.firstLine) {
            builder.addRow(row, linesBefore + lines.lineNumber());
        } else {
            builder.addText(*line, row, linesBefore + lines.lineNumber());
        }
    }
    return lines.lineNumber();
}

}  // namespace

std::vector<DataTable> readColumnText(std::string_view text, DataBudget& budget) {
    const char delimiter = findDelimiter(text);
    const std::vector<Run> runs = surveyRuns(text, delimiter);
    if (runs.empty()) throw InputError("found no rows of numbers");
    const Run start = findTableStart(runs);
    DataBudget::requireShape(0, start.width);

    const std::size_t lineCount = std::ranges::count(text, '\n') + 1;
    TableBuilder builder(
        start.width, delimiter,
        std::min({lineCount, text.size() / (2 * start.width), kMaxDataRows, kMaxDataValues / start.width}), budget);
    std::vector<Block> blocks(4 * coreCount());
    std::size_t linesRead = 0;
    for (LineReader rest(text); !rest.isAtEnd();) {
        budget.throwIfStopped();
        for (Block& block : blocks) block.text = rest.nextLines(kBlockBytes);
        parallelFor(blocks.size(), [&](std::size_t index) {
            // A local, since neighbours share a cache line.
            Block block = std::move(blocks[index]);
            block.parse(delimiter, start.width);
            blocks[index] = std::move(block);
        });
        for (const Block& block : blocks) {
            linesRead +=
                builder.addBlock(block) ? block.lineCount : addLines(builder, block.text, linesRead, start, delimiter);
        }
    }
    return builder.finish();
}

}  // namespace farfield
